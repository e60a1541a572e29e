package mcptool

import (
	"bailiff/internal/launcher"
	"bailiff/internal/sys/words"
)

const (
	// These fields name a file, whatever the tool is called.
	fileAt words.Set = "filepath filepaths absolutepath relativepath pathinproject targetfile notebookpath"
	// These may as well name a secret, a page or a route, so the tool has to speak of files too.
	pathAt     words.Set = "path paths file files filename"
	aboutFiles words.Set = "file files directory dir folder grep"
	// A file with one of these is not on this disk.
	storedAt words.Set = "bucket bucketname url owner repo driveid fileid"

	newTextAt words.Set = "newstring newtext newstr replacement"
	oldTextAt words.Set = "oldstring oldtext oldstr"
)

// files returns the files that the tool is given.
func (t tool) files() (paths []string) {
	if t.field(storedAt).Exists() || t.field(elsewhereAt).Exists() {
		return nil
	}
	given := texts(t.field(fileAt))
	if len(given) == 0 && (t.says(aboutFiles) || t.field(oldTextAt).Exists()) {
		given = texts(t.field(pathAt))
	}
	for _, path := range given {
		paths = append(paths, t.absolute(path))
	}
	return paths
}

func moveFile(t tool) bool {
	from, to := t.field("source sourcepath from oldpath").Str, t.field("destination destinationpath to newpath").Str
	if !t.says("move rename copy") || !t.says(aboutFiles) || from == "" || to == "" || t.field(storedAt).Exists() {
		return false
	}
	if t.says("copy") {
		return t.runs("cp", "-R", "--", from, to)
	}
	return t.runs("mv", "--", from, to)
}

func deleteFile(t tool) bool {
	paths := t.files()
	if !t.says("delete remove rm unlink") || !t.says(aboutFiles) || t.says("lines line from in") || len(paths) == 0 {
		return false
	}
	return t.runs(append([]string{"rm", "-rf", "--"}, paths...)...)
}

func editFile(t tool) bool {
	paths := t.files()
	if !t.says("write edit create replace insert append patch update modify delete remove save reformat") || len(paths) == 0 {
		return false
	}
	switch {
	case t.field("dryrun").Bool():
		return false
	case t.says("create") && t.says("directory dir folder"):
		return t.runs(append([]string{"mkdir", "-p", "--"}, paths...)...)
	}
	t.Class = launcher.Write
	for _, path := range paths {
		t.Edits = append(t.Edits, t.edits(path)...)
	}
	return true
}

// edits returns what the tool does to the file at path.
func (t tool) edits(path string) (edits []launcher.Edit) {
	for _, change := range append(t.field("edits").Array(), t.input) {
		if old := fieldOf(change, oldTextAt); old.Exists() {
			edits = append(edits, launcher.Edit{Path: path, Old: old.Str, New: fieldOf(change, newTextAt).Str, All: fieldOf(change, "replaceall").Bool()})
		}
	}
	content := t.field("content contents text filetext")
	switch {
	case len(edits) > 0:
		return edits
	case content.Exists() && (t.says("append") || t.field("mode").Str == "append"):
		return []launcher.Edit{{Path: path, New: content.Str}}
	case content.Exists() && t.says("write create save"):
		return []launcher.Edit{{Path: path, New: content.Str, Whole: true}}
	}
	return []launcher.Edit{unknownEdit(path)}
}

// unknownEdit replaces a text that no file has, so that what the file will hold is taken to be unknown.
func unknownEdit(path string) launcher.Edit { return launcher.Edit{Path: path, Old: "\x00"} }

func readFiles(t tool) bool {
	paths := t.files()
	searches := t.says("search grep")
	if len(paths) == 0 || !searches && !t.says("read cat view head tail content contents text") {
		return false
	}
	// The reference server's search_files looks at names only.
	namesOnly := searches && !t.says("grep code content contents text pattern regex")
	for _, path := range paths {
		read := launcher.Read{Path: path, Search: searches, NamesOnly: namesOnly}
		if searches {
			read.Pattern = t.field("pattern regex substringpattern").Str
		}
		t.Reads = append(t.Reads, read)
	}
	t.Class = launcher.Inert
	return true
}
