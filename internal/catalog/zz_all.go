// Code generated from the list of files in data/. DO NOT EDIT.

//go:build !nodata

package catalog

func fill(name string, p *Program) {
	fillGo(name, p)
}

func index(key string) []string {
	return []string{
		indexGo(key),
	}
}
