package apps

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/shell"
	"bailiff/internal/shell/lang"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/proc"
	"bailiff/internal/testkit"
)

const spawnsIt = "import subprocess\ndef convert(f):\n    subprocess.run([BINARY or 'soffice', '--headless', f])\n"

var project = map[string]string{
	"package.json":            `{"scripts":{"pdf":"tsx probe.ts","direct":"soffice --convert-to pdf a.doc","lint":"eslint ."}}`,
	"probe.ts":                "import { order } from './lib/order.js'\norder()\n",
	"lib/order.ts":            "import data from '../data.json'\nexport * from './convert'\n",
	"lib/convert/index.ts":    "import { execFile } from 'node:child_process'\nexecFile(process.env.BIN ?? '/Applications/LibreOffice.app/Contents/MacOS/soffice', [])\n",
	"data.json":               `{"tool":"soffice"}`,
	"reads-json.mjs":          "import { spawn } from 'child_process'\nimport data from './data.json'\n// soffice --headless\nconsole.log('soffice is not needed', 'docs/canon.md')\n",
	"library.cjs":             "const libre = require('libreoffice-convert')\n",
	"run-chunk.sh":            "#!/bin/sh\ncd \"$(dirname \"$0\")/jobs\"\nnode pipeline.mjs \"$1\"\n",
	"jobs/pipeline.mjs":       "import { spawnSync } from 'child_process'\nspawnSync('python3', [join(root, 'tools/plan.py'), act])\n",
	"tools/plan.py":           "import os, sys\nfrom office import convert as c\n",
	"tools/office/convert.py": spawnsIt,
	"calls-sh.py":             "import os\nos.system('sh each.sh in')\n",
	"each.sh":                 "#!/bin/bash\nfor f in *.doc; do\n  \"${SOFFICE:-soffice}\" --convert-to pdf \"$f\"\ndone\n",
	"outer.sh":                "#!/bin/sh\n./each.sh\n",
	"lists.sh":                "#!/bin/bash\n# soffice --headless\nfiles=(docs/canon.md each.sh)\necho soffice\n",
	"docs/canon.md":           "# Canon\n\nsoffice --headless --convert-to pdf a.doc\n",
	"prose.py":                "\"\"\"Convert with\nsoffice --headless\n\"\"\"\nimport subprocess  # soffice\nprint('Install libreoffice first')\n",
	"labels.py":               "EDITORS = ['libreoffice', 'word']\n",
	"settings.py":             "OFFICE = r'C:\\Program Files\\LibreOffice\\program\\soffice.exe'\n",
	"uses-settings.py":        "import subprocess\nimport settings\nsubprocess.run([settings.OFFICE])\n",
	"tests/test_pdf.py":       spawnsIt,
	"node_modules/x/i.js":     "require('libreoffice-convert')\n",
	"bin/topdf":               "#!/usr/bin/env python3\n" + spawnsIt,
	"loop.py":                 "import loop\n",
}

// finding returns the script that starts the application, "itself", or "".
func findIn(dir, command string, late bool) string {
	f := finder{apps: defaults, project: dir, late: func() bool { return late }}
	switch l, ok := f.find(shell.Analyze(command, shell.Options{Dir: dir})); {
	case !ok:
		return ""
	case l.script != "":
		return filepath.ToSlash(strings.TrimPrefix(l.script, dir+string(filepath.Separator)))
	}
	return "itself"
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, project)
	for want, commands := range map[string][]string{
		"itself": {
			"soffice --headless --convert-to pdf a.doc", "timeout 60 libreoffice7.6 --headless a.doc &", "/Applications/LibreOffice.app/Contents/MacOS/soffice a.doc",
			"open -n -a LibreOffice", "open -a LibreOffice a.doc", `bash -c "cd x && lowriter a.doc"`, "ls *.doc | xargs -n1 soffice --convert-to pdf", "npm run direct",
			`python3 -c "import subprocess; subprocess.run(['soffice', f])"`, "flatpak run org.libreoffice.LibreOffice a.doc", `"$(command -v soffice)" a.doc`,
			"node -e \"require('child_process').execSync(find() + '/soffice --headless')\"",
		},
		"lib/convert/index.ts":    {"npm exec tsx probe.ts", "npx tsx probe.ts", "pnpm pdf", "yarn run pdf", "bun probe.ts", "node --import tsx probe.ts", "ts-node probe.ts"},
		"library.cjs":             {"node library.cjs"},
		"tools/office/convert.py": {"./run-chunk.sh 3", "uv run tools/plan.py", "cd tools && python -m plan", "cd tools && python3 -c 'import plan'"},
		"each.sh":                 {"./each.sh", "sh outer.sh", "python calls-sh.py"},
		"settings.py":             {"python uses-settings.py"},
		"bin/topdf":               {"bin/topdf a.doc"},
		"": {
			"cat docs/canon.md", "docs/canon.md", "./docs/canon.md", "grep -r soffice docs", "echo soffice --headless > notes.md", "git commit -m 'Call soffice once'",
			"cat > a.md <<'EOF'\nsoffice --headless\nEOF", "which soffice", "command -v soffice", "soffice --version", "pgrep soffice", "apt-get install libreoffice",
			"files=(docs/canon.md each.sh)", "./lists.sh", "node reads-json.mjs", "python prose.py", "python labels.py", "python tests/test_pdf.py", "pytest", "npm run lint",
			"node node_modules/x/i.js", "python loop.py", "cat each.sh", "bash -n each.sh", "open docs/libreoffice", "docker run --rm office soffice a.doc",
			"python3 - <<'EOF'\nopen('a.md', 'w').write('soffice --headless')\nEOF",
		},
	} {
		for _, command := range commands {
			if got := findIn(dir, command, false); got != want {
				t.Errorf("%s: %q, want %q", command, got, want)
			}
		}
	}
	if got := findIn(dir, "npx tsx probe.ts", true); got != "" {
		t.Errorf("a reading that is out of time found %q", got)
	}
}

func TestBounds(t *testing.T) {
	dir, tree := t.TempDir(), map[string]string{"d5.py": spawnsIt, "wide.py": ""}
	for i := range 5 {
		tree[fmt.Sprintf("d%d.py", i)] = fmt.Sprintf("import d%d\n", i+1)
	}
	for i := range maxFiles {
		tree[fmt.Sprintf("w%d.py", i)] = ""
		tree["wide.py"] += fmt.Sprintf("import w%d\n", i)
	}
	tree["wide.py"] += "import d5\n"
	testkit.WriteFiles(t, dir, tree)
	for command, want := range map[string]string{"python d1.py": "d5.py", "python d0.py": "", "python wide.py": ""} {
		if got := findIn(dir, command, false); got != want {
			t.Errorf("%s: %q, want %q", command, got, want)
		}
	}
}

func TestStrained(t *testing.T) {
	for strain, want := range map[proc.Strain]string{
		{FreePercent: 15, Load: 6, Processors: 4}:        "",
		{FreePercent: 14.9, Processors: 4}:               "short of memory",
		{FreePercent: 60, Pressure: true, Processors: 4}: "short of memory",
		{FreePercent: 60, Load: 6.1, Processors: 4}:      "busy",
	} {
		if got := strained(strain, home.AppsConfig{}); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%+v: %q, want %q", strain, got, want)
		}
	}
}

func FuzzOutline(f *testing.F) {
	for _, code := range project {
		f.Add(code)
	}
	f.Fuzz(func(_ *testing.T, code string) {
		for _, interpreter := range []string{"python", "node", "ruby"} {
			for _, text := range lang.OutlineOf(interpreter, code).Strings {
				namedIn(defaults[0], text)
			}
		}
	})
}
