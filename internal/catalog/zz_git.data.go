// Code generated from data/git.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillGit(name string, p *Program) {
	switch name {
	case "gh", "glab":
		p.Values = p.Values.With("-R --repo -X --method -f -F --field --raw-field -H --header -q --jq --hostname -t --title --subject -b --body -n --notes -D --dir -O --output -B --base --target -p --pattern --json --desc")
		p.Grammar = "forge"
		p.Sends = "--body-file --notes-file --input"
	case "git":
		p.Role = "editor"
		p.Leading = p.Leading.With("-C -c --git-dir --work-tree --namespace --config-env")
		p.Grammar = "git"
		p.hasSubcommands = true
	case "git add", "git stage":
		p.Values = p.Values.With("--chmod")
	case "git am", "git apply":
		p.Values = p.Values.With("-p -C --directory --include --exclude --whitespace")
	case "git annotate", "git blame":
		p.Values = p.Values.With("-L")
	case "git archive", "git format-patch":
		p.Values = p.Values.With("--output -o --output-directory")
		p.WholeFlags = true
	case "git branch":
		p.Values = p.Values.With("-u --set-upstream-to --contains --sort --format --points-at")
	case "git bundle", "git cat-file", "git check-attr", "git check-ignore", "git cherry", "git commit-tree", "git count-objects", "git describe", "git diff-files", "git diff-index", "git diff-tree", "git fetch", "git for-each-ref", "git fsck", "git gc", "git grep", "git hash-object", "git help", "git ls-remote", "git ls-tree", "git maintenance", "git merge-base", "git merge-tree", "git name-rev", "git notes", "git prune", "git range-diff", "git reflog", "git repack", "git rev-list", "git shortlog", "git show-branch", "git show-ref", "git status", "git tag", "git update-index", "git update-ref", "git var", "git verify-commit", "git verify-tag", "git version", "git whatchanged", "git write-tree":
		p.Grammar = "git"
		p.Question = true
	case "git checkout":
		p.Values = p.Values.With("-b -B --orphan --conflict")
	case "git cherry-pick", "git revert":
		p.Values = p.Values.With("-m -X --strategy --strategy-option")
	case "git clean":
		p.Values = p.Values.With("-e --exclude")
	case "git clone":
		p.Values = p.Values.With("-b --branch -o --origin --depth -c --config --reference --template --filter -j")
	case "git commit":
		p.Values = p.Values.With("-m --message -F --file -C -c --author --date -t --template --fixup --squash --trailer --cleanup")
		p.Attached = "-S -u"
	case "git config":
		p.Values = p.Values.With("-f --file -t")
	case "git diff", "git log":
		p.Values = p.Values.With("--output -n -S -G --since --author --grep")
		p.WholeFlags = true
		p.Grammar = "git"
		p.Question = true
	case "git init":
		p.Values = p.Values.With("-b --initial-branch --template")
	case "git merge":
		p.Values = p.Values.With("-m -s -X -F --strategy --strategy-option")
	case "git pull":
		p.Values = p.Values.With("-s -X --strategy --strategy-option")
	case "git push", "git send-pack":
		p.Values = p.Values.With("-o --push-option --repo --receive-pack --exec")
	case "git rebase":
		p.Values = p.Values.With("-s -X --strategy --strategy-option --onto -x --exec")
	case "git remote":
		p.Values = p.Values.With("-t -m")
	case "git restore":
		p.Values = p.Values.With("-s --source")
	case "git show":
		p.Values = p.Values.With("--output")
		p.WholeFlags = true
		p.Grammar = "git"
		p.Question = true
	case "git stash":
		p.Values = p.Values.With("-m --message")
	case "git subtree":
		p.Values = p.Values.With("-P --prefix -m")
	case "git switch":
		p.Values = p.Values.With("-c -C --create --force-create --orphan --conflict")
	case "git worktree":
		p.Values = p.Values.With("-b -B --reason")
	case "git-push", "gt submit", "hg push", "hub push", "jj git push", "sl push":
		p.Publishes = "push"
	case "gt", "hg", "hub", "hub release", "jj", "jj git", "sl", "tea", "tea releases":
		p.hasSubcommands = true
	case "hub release create", "tea releases create":
		p.Publishes = "release"
	}
}

func indexGit(string) string { return "" }
