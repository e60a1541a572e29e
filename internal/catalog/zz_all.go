// Code generated from the list of files in data/. DO NOT EDIT.

//go:build !nodata

package catalog

func fill(name string, p *Program) {
	fillChecksShipping(name, p)
	fillChecksStatic(name, p)
	fillChecksTasks(name, p)
	fillChecksTests(name, p)
	fillDangersData(name, p)
	fillDangersMachine(name, p)
	fillDangersServices(name, p)
	fillFiles(name, p)
	fillGit(name, p)
	fillGo(name, p)
	fillJavascript(name, p)
	fillLanguages(name, p)
	fillNetwork(name, p)
	fillPublishing(name, p)
	fillPython(name, p)
	fillRemote(name, p)
	fillRust(name, p)
	fillTasks(name, p)
	fillText(name, p)
	fillWrappers(name, p)
}

func signs() [][]Signed {
	return [][]Signed{
		signsChecksShipping,
		signsChecksStatic,
		signsChecksTasks,
		signsChecksTests,
	}
}
