// Code generated from data/dangers-machine.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillDangersMachine(name string, p *Program) {
	switch name {
	case ":", "[", "ack", "ag", "apk", "apt", "apt-get", "ast-grep", "awk", "bailiff", "bd", "brew", "bundle", "cargo", "cat", "cd", "code", "conda", "cp", "cut", "defaults", "diff", "dnf", "dotnet", "dpkg", "du", "echo", "egrep", "export", "fd", "fgrep", "file", "find", "flatpak", "gem", "go", "grep", "head", "hg", "jest", "jj", "jq", "less", "ln", "ls", "mamba", "man", "micromamba", "mkdir", "mocha", "mv", "nix", "nx", "ollama", "open", "pacman", "pgrep", "phpunit", "pip", "pip3", "pipx", "playwright", "pm2", "poetry", "printf", "pytest", "read", "rg", "rm", "rmdir", "rspec", "rsync", "rustup", "sed", "set", "snap", "sort", "stat", "tail", "tar", "tee", "test", "tldr", "tmux", "touch", "tr", "tree", "true", "turbo", "type", "uniq", "unset", "uv", "vitest", "wc", "which", "xcrun", "yq", "yum", "zip":
		p.exists = true
		p.Harmless = true
	case "Clear-Disk", "Format-Volume", "lvremove", "vgremove":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "files", Would: "erase a volume"}}...)
	case "ansible-vault", "sops":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model decrypted secrets", If: "-d --decrypt", Unless: "-i --in-place --output"}, {Protection: "showing-secrets", Would: "show the model decrypted secrets", Operands: "view"}}...)
	case "aws", "aws configure", "aws ecr", "aws iam", "aws secretsmanager", "aws ssm", "aws sts", "az", "az account", "az keyvault", "az keyvault secret", "az storage", "az storage account", "az storage account keys", "bw", "bw get", "docker", "docker compose", "dokku", "doppler", "dotenv", "fly", "fly auth", "gcloud", "gcloud auth", "gcloud auth application-default", "gcloud secrets", "gcloud secrets versions", "gh", "gh auth", "git credential", "glab", "glab auth", "heroku", "infisical", "kubectl", "kubectl create", "oc", "op", "pass", "pulumi", "pulumi config", "railway", "secret-tool", "terraform", "tofu", "vault", "vault kv":
		p.hasSubcommands = true
	case "aws configure export-credentials", "aws ecr get-login-password", "aws iam create-access-key", "aws secretsmanager get-secret-value", "aws sts assume-role", "aws sts get-session-token", "az account get-access-token", "az keyvault secret show", "az storage account keys list", "bw get password", "fly auth token", "gcloud auth application-default print-access-token", "gcloud auth print-access-token", "gcloud auth print-identity-token", "gcloud secrets versions access", "gh auth token", "git credential fill", "heroku auth:token", "heroku pg:credentials:url", "kubectl create token", "op read", "pass show", "secret-tool lookup", "vault kv get":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model a stored credential", UnlessAfter: "approve"}}...)
	case "aws configure get":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model a stored credential", Operands: "*secret* *token"}}...)
	case "aws ssm get-parameter", "aws ssm get-parameters", "aws ssm get-parameters-by-path", "kubectl config":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model a stored credential", If: "--raw --with-decryption"}}...)
	case "badblocks", "mdadm", "sfdisk", "sgdisk", "wipefs":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "files", Would: "erase a disk", If: "-a --all -Z -z --zap --zap-all -o --clear --delete --zero-superblock --create -w", Device: true}}...)
	case "blkdiscard", "dcfldd", "mkdosfs", "mke2fs", "mkfs", "mkfs.btrfs", "mkfs.exfat", "mkfs.ext2", "mkfs.ext3", "mkfs.ext4", "mkfs.f2fs", "mkfs.fat", "mkfs.ntfs", "mkfs.vfat", "mkfs.xfs", "mkntfs", "mkswap", "newfs", "newfs_apfs", "newfs_hfs", "newfs_msdos", "pvcreate", "pvremove", "shred":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "files", Would: "erase a disk", Device: true}}...)
	case "btrfs", "diskutil", "tmutil", "zfs", "zpool":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "files", Would: "erase a disk, a volume or a backup", Operands: "*erase* zerodisk randomdisk partitiondisk reformat delete* destroy"}}...)
	case "crontab":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "files", Would: "delete every scheduled job", If: "-r"}, {Protection: "files", Would: "replace every scheduled job", Operands: "-", UnlessAfter: "-l"}}...)
	case "cryptsetup", "nvme", "parted":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "files", Would: "erase a disk", Operands: "mklabel mktable rm luksformat erase lukserase format sanitize", Device: true}}...)
	case "deluser", "userdel":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "files", Would: "delete a user's home folder", If: "-r --remove --remove-home --remove-all-files"}}...)
	case "docker compose config":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model the values in .env", Unless: "-q --quiet --services --volumes --profiles --images --networks --hash --no-interpolate -o --output", Prints: ".env"}}...)
	case "dokku config:show", "doppler secrets", "heroku config", "infisical secrets", "railway variables":
		p.exists = true
		p.Values = p.Values.With("-a --app -p --project -c --config --env -s --service")
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model a service's secrets", Unless: "--only-names --set", Operands: "get", Bare: true}}...)
		p.Service = true
	case "dotenv list":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model the values in .env", Prints: ".env"}}...)
	case "fdisk", "gdisk":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "files", Would: "change a disk's partitions", Unless: "-l --list", Device: true}}...)
	case "gh auth status", "glab auth status":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model a stored credential", If: "-t --show-token"}}...)
	case "git":
		p.exists = true
		p.Harmless = true
		p.hasSubcommands = true
	case "gpg", "gpg2":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model a private key", If: "--export-secret-keys --export-secret-key", Unless: "-o --output"}, {Protection: "files", Would: "delete a private key", If: "--delete-secret-keys --delete-secret-key --delete-secret-and-public-key"}}...)
	case "heroku config:get", "pulumi config get", "terraform output", "tofu output":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model a stored credential", Operands: "*password *secret *token *_key database_url"}}...)
	case "kubectl get", "oc get":
		p.exists = true
		p.Values = p.Values.With("-o --output")
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model a cluster's secrets", Operands: "secret secrets secret/*", Arguments: "yaml json -o*yaml -o*json --output=yaml --output=json *path=*.data* *template=*.data*"}}...)
	case "security":
		p.exists = true
		p.Harms = append(p.Harms, []Harm{{Protection: "showing-secrets", Would: "show the model a password from the keychain", If: "-w -g", Operands: "find-*-password"}, {Protection: "showing-secrets", Would: "show the model the keychain", If: "-d", Operands: "dump-keychain"}, {Protection: "files", Would: "delete a keychain", Operands: "delete-keychain"}, {Protection: "files", Would: "delete a password or a key from the keychain", Operands: "delete-*-password delete-identity", UnlessAfter: "add-generic-password add-internet-password import"}}...)
	}
}
