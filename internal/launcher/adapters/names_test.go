package adapters_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/launcher/adapters"
)

// Whatever depends on which launcher it is belongs in that launcher's Spec or Adapter, so that a new one cannot be forgotten.
func TestNoOtherCodeAsksWhichLauncher(t *testing.T) {
	const root = "../../.."
	var names []string
	for _, spec := range adapters.All {
		names = append(names, string(spec.Name), spec.Program, spec.Folder, spec.Variable, reflect.TypeOf(spec.Adapter).PkgPath())
		names = append(names, spec.AgentVariables...)
	}
	// "cursor" is also a word for a place in a list, and the variable is not a launcher's own.
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "cursor" || name == "XDG_CONFIG_HOME" })
	read := 0
	must(0, fs.WalkDir(os.DirFS(root), "internal", func(path string, _ fs.DirEntry, err error) error {
		if path == "internal/launcher" || path == "internal/testkit" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file := must(parser.ParseFile(token.NewFileSet(), filepath.Join(root, path), nil, parser.ParseComments|parser.SkipObjectResolution))
		if ast.IsGenerated(file) { // the catalogue knows launchers as programs that an agent may run
			return nil
		}
		read++
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && slices.Contains(names, strings.Trim(literal.Value, "\"`")) {
				t.Errorf("%s names %s", path, literal.Value)
			}
		}
		return nil
	}))
	if read < 100 {
		t.Errorf("only %d files were read", read)
	}
}
