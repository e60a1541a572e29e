// Code generated from data/git.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillGit(name string, p *Program) {
	switch name {
	case "gh":
		p.exists = true
		p.Values = p.Values.With("-R --repo -X --method -f -F --field --raw-field -H --header -q --jq --hostname -t --title --subject -b --body -n --notes -D --dir -O --output -B --base --target -p --pattern --json --desc")
		p.Grammar = "forge"
		p.Sends = "--body-file --notes-file --input"
		p.hasSubcommands = true
	case "gh pr", "gt", "hg", "hub", "hub release", "jj", "jj git", "sl", "tea", "tea releases":
		p.hasSubcommands = true
	case "gh pr merge":
		p.exists = true
		p.Synonyms = append(p.Synonyms, []Words{"-s --squash", "-r --rebase", "-m --merge", "-d --delete-branch"}...)
	case "git":
		p.exists = true
		p.Role = "editor"
		p.Leading = p.Leading.With("-C -c --git-dir --work-tree --namespace --config-env")
		p.Grammar = "git"
		p.hasSubcommands = true
	case "git add", "git stage":
		p.exists = true
		p.Values = p.Values.With("--chmod")
		p.Synonyms = append(p.Synonyms, []Words{"-A --all", "-u --update", "-p --patch"}...)
		p.AnyOrder = true
	case "git am", "git apply":
		p.exists = true
		p.Values = p.Values.With("-p -C --directory --include --exclude --whitespace")
	case "git annotate", "git blame":
		p.exists = true
		p.Values = p.Values.With("-L")
	case "git archive", "git format-patch":
		p.exists = true
		p.Values = p.Values.With("--output -o --output-directory")
		p.WholeFlags = true
	case "git branch":
		p.exists = true
		p.Values = p.Values.With("-u --set-upstream-to --contains --sort --format --points-at")
		p.Synonyms = append(p.Synonyms, []Words{"-d --delete", "-m --move"}...)
		p.Means = append(p.Means, []Meaning{{Flag: "-D", As: "--delete --force"}}...)
	case "git bundle", "git cat-file", "git check-attr", "git check-ignore", "git cherry", "git commit-tree", "git count-objects", "git describe", "git diff-files", "git diff-index", "git diff-tree", "git fetch", "git for-each-ref", "git fsck", "git gc", "git grep", "git hash-object", "git help", "git ls-remote", "git ls-tree", "git maintenance", "git merge-base", "git merge-tree", "git name-rev", "git notes", "git prune", "git range-diff", "git reflog", "git repack", "git rev-list", "git shortlog", "git show-branch", "git show-ref", "git status", "git update-index", "git update-ref", "git var", "git verify-commit", "git verify-tag", "git version", "git whatchanged", "git write-tree":
		p.exists = true
		p.Grammar = "git"
		p.Question = true
	case "git checkout":
		p.exists = true
		p.Values = p.Values.With("-b -B --orphan --conflict")
		p.Shortened = "--force"
	case "git cherry-pick", "git revert":
		p.exists = true
		p.Values = p.Values.With("-m -X --strategy --strategy-option")
	case "git clean":
		p.exists = true
		p.Values = p.Values.With("-e --exclude")
		p.Synonyms = append(p.Synonyms, []Words{"-n --dry-run"}...)
	case "git clone":
		p.exists = true
		p.Values = p.Values.With("-b --branch -o --origin --depth -c --config --reference --template --filter -j")
	case "git commit":
		p.exists = true
		p.Values = p.Values.With("-m --message -F --file -C -c --author --date -t --template --fixup --squash --trailer --cleanup")
		p.Attached = "-S -u"
		p.Shortened = "--no-verify --amend"
		p.Synonyms = append(p.Synonyms, []Words{"-n --no-verify", "-a --all", "-m --message", "-s --signoff"}...)
	case "git config":
		p.exists = true
		p.Values = p.Values.With("-f --file -t")
	case "git diff", "git log":
		p.exists = true
		p.Values = p.Values.With("--output -n -S -G --since --author --grep")
		p.WholeFlags = true
		p.Grammar = "git"
		p.Question = true
	case "git init":
		p.exists = true
		p.Values = p.Values.With("-b --initial-branch --template")
	case "git merge":
		p.exists = true
		p.Values = p.Values.With("-m -s -X -F --strategy --strategy-option")
	case "git pull":
		p.exists = true
		p.Values = p.Values.With("-s -X --strategy --strategy-option")
	case "git push", "git send-pack":
		p.exists = true
		p.Values = p.Values.With("-o --push-option --repo --receive-pack --exec")
		p.Shortened = "--force --force-with-lease --mirror --delete --prune --dry-run"
		p.Synonyms = append(p.Synonyms, []Words{"-d --delete", "-n --dry-run", "-u --set-upstream"}...)
		p.Means = append(p.Means, []Meaning{{Prefix: "+", As: "--force"}, {Prefix: ":", As: "--delete"}}...)
	case "git rebase":
		p.exists = true
		p.Values = p.Values.With("-s -X --strategy --strategy-option --onto -x --exec")
		p.Synonyms = append(p.Synonyms, []Words{"-i --interactive"}...)
	case "git remote":
		p.exists = true
		p.Values = p.Values.With("-t -m")
	case "git reset":
		p.exists = true
		p.Shortened = "--hard"
	case "git restore":
		p.exists = true
		p.Values = p.Values.With("-s --source")
	case "git show":
		p.exists = true
		p.Values = p.Values.With("--output")
		p.WholeFlags = true
		p.Grammar = "git"
		p.Question = true
	case "git stash":
		p.exists = true
		p.Values = p.Values.With("-m --message")
		p.Synonyms = append(p.Synonyms, []Words{"-u --include-untracked", "-a --all"}...)
	case "git subtree":
		p.exists = true
		p.Values = p.Values.With("-P --prefix -m")
	case "git switch":
		p.exists = true
		p.Values = p.Values.With("-c -C --create --force-create --orphan --conflict")
		p.Shortened = "--force --discard-changes"
	case "git tag":
		p.exists = true
		p.Grammar = "git"
		p.Question = true
		p.Synonyms = append(p.Synonyms, []Words{"-d --delete", "-a --annotate"}...)
	case "git worktree":
		p.exists = true
		p.Values = p.Values.With("-b -B --reason")
	case "git-push", "gt submit", "hg push", "hub push", "jj git push", "sl push":
		p.exists = true
		p.Publishes = "push"
	case "glab":
		p.exists = true
		p.Values = p.Values.With("-R --repo -X --method -f -F --field --raw-field -H --header -q --jq --hostname -t --title --subject -b --body -n --notes -D --dir -O --output -B --base --target -p --pattern --json --desc")
		p.Grammar = "forge"
		p.Sends = "--body-file --notes-file --input"
	case "hub release create", "tea releases create":
		p.exists = true
		p.Publishes = "release"
	}
}
