// Code generated from data/network.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillNetwork(name string, p *Program) {
	switch name {
	case "aria2c":
		p.exists = true
		p.Chdir = p.Chdir.With("-d --dir")
		p.Opaque = true
		p.Out = "-o --out"
	case "aws", "aws s3", "gcloud", "gcloud storage", "gsutil", "kubectl", "rclone":
		p.hasSubcommands = true
	case "aws s3 cp", "aws s3 mv", "aws s3 sync", "gcloud storage cp", "gsutil cp", "gsutil rsync", "kubectl cp", "rclone copy", "rclone copyto", "rclone sync":
		p.exists = true
		p.Values = p.Values.With("--profile --region --exclude --include --acl --endpoint-url -n --namespace -c")
		p.Grammar = "upload"
	case "curl":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --output-dir -X --request -H --header -u --user -A -e -b -m -w -x -r -C --max-time --connect-timeout --retry --write-out --url")
		p.Synonyms = append(p.Synonyms, []Words{"-X --request", "-k --insecure", "-d --data"}...)
		p.Grammar = "download"
		p.Out = "-o --output -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr"
		p.Uses = "-K --config --cert --key --cacert --netrc-file"
		p.Sends = "-T --upload-file"
	case "http", "https", "xh":
		p.exists = true
		p.Opaque = true
		p.Out = "-o --output"
		p.Reads = "nothing"
		p.Passes = "network"
	case "mail", "mailx", "mutt", "nc", "ncat", "netcat", "sendmail", "socat", "telnet":
		p.exists = true
		p.Opaque = true
		p.Reads = "nothing"
		p.Passes = "network"
	case "mysqldump":
		p.exists = true
		p.Values = p.Values.With("-h -u -P -p")
		p.Out = "-r --result-file"
	case "pg_dump", "pg_dumpall":
		p.exists = true
		p.Values = p.Values.With("-h -p -U -d -t -n -F")
		p.Out = "-f --file"
	case "psql":
		p.exists = true
		p.Values = p.Values.With("-h -p -U -d -c -v")
		p.Opaque = true
		p.Out = "-o --output -L"
		p.Uses = "-f --file"
	case "wget":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("--post-data --body-data -P --directory-prefix --method --header -U -T -t -e -i")
		p.Grammar = "download"
		p.Out = "-O --output-document -o --output-file -a --append-output"
		p.Sends = "--post-file --body-file"
	case "yt-dlp":
		p.exists = true
		p.Opaque = true
		p.Out = "-o --output"
	}
}
