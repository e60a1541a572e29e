package lend_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/repo"
	"bailiff/internal/repo/lend"
	"bailiff/internal/testkit"
)

// tools returns a machine whose PATH starts with real Python and Node.js installers.
func tools(t *testing.T) *testkit.Machine {
	bin := os.Getenv("BAILIFF_TEST_INSTALLERS")
	testkit.Need(t, bin != "", "BAILIFF_TEST_INSTALLERS does not name a folder with python, uv, poetry and pnpm")
	t.Parallel()
	m := testkit.NewMachine(t)
	for _, variable := range m.Env {
		if rest, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			m.Env = append(m.Env, "PATH="+bin+":"+rest)
		}
	}
	m.Env = append(m.Env, "PIP_NO_INDEX=1", "UV_OFFLINE=1", "npm_config_offline=true", "POETRY_KEYRING_ENABLED=false")
	return m
}

func sh(m *testkit.Machine, dir, script string) string {
	m.T.Helper()
	return m.Run(m.Command(dir, "sh", "-ec", script)).Want(0).Stdout
}

func pinOn(path, check string) string {
	return "[[pin]]\nname = 'limit'\ncheck = '" + check + "'\nmutant = [{path = '" + path + "', old = '10', new = '99'}]\n"
}

func TestAnEditablePythonInstallIsTestedInTheCopy(t *testing.T) {
	const (
		venv = "python -m venv --system-site-packages --without-pip "
		pip  = "/bin/python -m pip install -q --no-build-isolation -e ."
	)
	for name, c := range map[string]struct{ backend, source, install, check string }{
		"setuptools, src":    {"setuptools.build_meta", "src/", venv + ".venv; .venv" + pip, "python -m pytest -q tests/test_shop.py"},
		"setuptools, mapped": {"setuptools.build_meta", "", venv + "venv; venv" + pip, "cd tests && shop-check"},
		"hatch, activated":   {"hatchling.build", "src/", venv + ".venv; .venv" + pip, ". .venv/bin/activate && PYTHONPATH=tests shop-check"},
		"flit, outside":      {"flit_core.buildapi", "src/", venv + "~/env; ~/env" + pip, "~/env/bin/shop-check"},
		"uv":                 {"uv_build", "src/", "uv sync -q", "uv run shop-check"},
		"poetry":             {"poetry.core.masonry.api", "src/", "poetry install", "poetry run shop-check"},
	} {
		t.Run(name, func(t *testing.T) {
			m := tools(t)
			dir := m.Repo(map[string]string{
				"pyproject.toml": "[project]\nname = 'shop'\nversion = '1'\ndescription = 'a'\nscripts = {shop-check = 'shop:check'}\n" +
					"[build-system]\nrequires = ['" + strings.Split(c.backend, ".")[0] + "']\nbuild-backend = '" + c.backend + "'\n",
				c.source + "shop/__init__.py": "from . import _version, limits\ndef check():\n    assert limits.MOST == 2 * 5\n",
				c.source + "shop/limits.py":   "MOST = 10\n",
				"tests/test_shop.py":          "import shop\ndef test_limit():\n    shop.check()\n",
				".gitignore":                  ".venv/\n*.egg-info\n_version.py\n__pycache__\n",
				"pins.toml":                   pinOn(c.source+"shop/limits.py", c.check),
			})
			testkit.WriteFiles(t, dir, map[string]string{c.source + "shop/_version.py": ""})
			sh(m, dir, "git rm -q src/app.py; git commit -qm tidy; "+c.install)
			const installed = "find . ~/env -name __pycache__ -prune -o -path '*/site-packages/*' -type f -exec cksum {} + 2>/dev/null | sort"
			before := sh(m, dir, installed)
			m.Bailiff(dir, "pins").Want(0).Says("KILLED")
			if name == "uv" { // an installer that is run in the copy
				testkit.WriteFiles(t, dir, map[string]string{"pins.toml": pinOn("src/shop/limits.py", "uv sync -q && uv run shop-check")})
				m.Bailiff(dir, "pins").Want(0).Says("KILLED")
			}
			if name != "poetry" { // this process has another HOME and PATH, so it cannot ask Poetry
				inACheckout(m, dir, c.source+"shop/limits.py", c.check)
			}
			if sh(m, dir, installed) != before {
				t.Error("the original's packages were changed")
			}
		})
	}
}

// inACheckout works as a sitting's builder does: its check sees its own edit, and the pins run there on a copy of the copy.
func inACheckout(m *testkit.Machine, dir, file, check string) {
	r, err := repo.Open(m.T.Context(), dir)
	testkit.Must(m.T, err)
	top := filepath.Join(m.Dir, "checkout")
	testkit.Must(m.T, r.Checkout(m.Git(dir, "rev-parse", "HEAD"), top))
	loan, err := lend.From(m.T.Context(), r, nil)
	testkit.Must(m.T, err)
	_, err = loan.Into(top)
	testkit.Must(m.T, err)
	builder := *m
	builder.Env, err = loan.Env(top, m.Env)
	testkit.Must(m.T, err)
	builder.Bailiff(top, "pins").Want(0).Says("KILLED")
	testkit.WriteFiles(m.T, top, map[string]string{file: "MOST = 0\n"})
	builder.Run(builder.Command(top, "sh", "-c", check)).Want(1)
}

func TestANodeWorkspaceIsTestedInTheCopy(t *testing.T) {
	for installer, version := range map[string]string{"npm": "*", "yarn": "*", "pnpm": "workspace:*"} {
		t.Run(installer, func(t *testing.T) {
			m := tools(t)
			_, err := exec.LookPath("node")
			testkit.Need(t, err == nil, "Node.js is not installed")
			dir := m.Repo(map[string]string{
				"package.json":              `{"private": true, "workspaces": ["packages/*"]}`,
				"pnpm-workspace.yaml":       "packages: ['packages/*']\n",
				"packages/lib/package.json": `{"name": "@acme/lib", "version": "1.0.0"}`,
				"packages/lib/index.js":     "exports.most = 10\n",
				"packages/app/package.json": `{"name": "app", "version": "1.0.0", "scripts": {"test": "runner test.js"},
					"dependencies": {"@acme/lib": "` + version + `", "runner": "file:../../runner.tgz"}}`,
				"packages/app/test.js": "require('assert').equal(require('@acme/lib').most, 2 * 5)\n",
				"package/package.json": `{"name": "runner", "version": "1.0.0", "bin": {"runner": "run.js"}}`,
				"package/run.js":       "#!/usr/bin/env node\nrequire(require('path').resolve(process.argv[2]))\n",
				".gitignore":           "node_modules/\n",
				"pins.toml":            pinOn("packages/lib/index.js", "cd packages/app && "+installer+" test"),
			})
			sh(m, dir, "tar czf runner.tgz package; rm -r package; "+installer+" install --offline")
			m.Bailiff(dir, "pins").Want(0).Says("KILLED")

			testkit.WriteFiles(t, dir, map[string]string{"pins.toml": pinOn("packages/lib/index.js", "rm -rf node_modules/* node_modules/.pnpm/*")})
			m.Bailiff(dir, "pins").Want(1)
			sh(m, filepath.Join(dir, "packages", "app"), installer+" test")
		})
	}
}
