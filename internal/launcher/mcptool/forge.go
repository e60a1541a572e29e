package mcptool

import (
	"cmp"
	"path/filepath"
	"strings"

	"bailiff/internal/sys/git"
)

// forge fits the tools of GitHub, GitLab and their like that change a repository.
func forge(t tool) bool {
	repo := t.field("projectid projectpath").String()
	if owner, name := t.field("owner workspace").Str, t.field("repo reponame reposlug repository").Str; name != "" {
		repo = strings.TrimPrefix(owner+"/"+name, "/")
	}
	if repo == "" || t.says("get list search read") {
		return false
	}
	place, ours := t.placeOf(repo)
	request := t.says("request pr mr")
	switch {
	case request && (t.name[0] == "merge" || t.name[0] == "accept") && !t.says("diff diffs note notes thread"):
		return t.runs("gh", "pr", "merge", t.field("pullnumber number index mergerequestiid").String(), "--repo", place)
	case request && t.says("create") && t.field("title").Exists():
		return t.runs("gh", "pr", "create", "--repo", place, "--title="+t.field("title").Str, "--body="+t.field("body description").Str)
	case t.says("create delete") && t.says("release"):
		return t.runs("gh", "release", t.verb(), t.field("tag tagname").Str, "--repo", place)
	case t.says("delete") && t.says("repo repository"):
		return t.runs("gh", "repo", "delete", place)
	case t.says("delete") && t.says("branch"):
		return t.runs("git", "push", "https://"+place, "--delete", t.field("branch branchname").Str)
	case t.says("push create update delete") && t.says("file files") && t.field("message commitmessage").Exists():
		if ours != "" {
			t.commitsFiles(ours)
		}
		return t.runs("git", "push", "https://"+place, "HEAD:"+cmp.Or(t.field("branch branchname").Str, "main"))
	}
	return false
}

func (t tool) verb() string {
	if t.says("delete") {
		return "delete"
	}
	return "create"
}

// placeOf returns HOST/OWNER/NAME for a repository, and the top of the work tree that the call is made in if that is a clone of it.
func (t tool) placeOf(repo string) (place, root string) {
	if here, ok := git.Find(t.Dir); ok {
		for _, remote := range here.Places() {
			if strings.HasSuffix(strings.ToLower(remote), "/"+strings.ToLower(repo)) {
				return remote, here.Root
			}
		}
	}
	if strings.Contains(strings.ToLower(t.MCP.Server), "gitlab") {
		return "gitlab.com/" + repo, ""
	}
	return "github.com/" + repo, ""
}

// commitsFiles notes the project's files that the tool changes on the forge, since the rules about them hold there too.
func (t tool) commitsFiles(root string) {
	for _, file := range append(t.field("files actions").Array(), t.input) {
		if name := fieldOf(file, "path filepath").Str; name != "" {
			edit := unknownEdit(filepath.Join(root, name))
			edit.Delete = t.says("delete")
			t.Edits = append(t.Edits, edit)
		}
	}
}
