// Code generated from data/checks-tests.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillChecksTests(name string, p *Program) {
	switch name {
	case "artisan", "bazel", "bazelisk", "bun", "cabal", "cargo", "cargo nextest", "cypress", "dart", "deno", "django-admin", "dotnet", "flutter", "forge", "gleam", "go", "hatch", "manage.py", "meson", "mix", "ng", "php", "php artisan", "playwright", "rails", "react-scripts", "stack", "swift", "zig":
		p.hasSubcommands = true
	case "artisan test", "behat", "codecept", "paratest", "pest", "php artisan test", "phpunit":
		p.exists = true
		p.Does = "tests"
		p.Source = "php"
	case "ava", "bun test", "cypress run", "deno test", "jasmine", "jest", "karma", "mocha", "ng test", "playwright test", "react-scripts test", "tap", "tape", "uvu", "vitest":
		p.exists = true
		p.Does = "tests"
		p.Source = "js"
	case "bats", "bazel test", "bazelisk test", "busted", "cabal test", "dart test", "flutter test", "forge test", "prove", "stack test", "zig test":
		p.exists = true
		p.Does = "tests"
	case "behave", "django-admin test", "hatch test", "manage.py test", "nose2", "nosetests", "pytest", "unittest":
		p.exists = true
		p.Does = "tests"
		p.Source = "python"
	case "cargo llvm-cov", "cargo nextest run", "cargo t", "cargo tarpaulin", "cargo test":
		p.exists = true
		p.Does = "tests"
		p.Source = "rust"
	case "ctest", "meson test":
		p.exists = true
		p.Does = "tests"
		p.Source = "c"
	case "cucumber", "rails test", "rspec":
		p.exists = true
		p.Does = "tests"
		p.Source = "ruby"
	case "dotnet test":
		p.exists = true
		p.Does = "tests"
		p.Source = "dotnet"
	case "ginkgo", "go test", "gotestsum", "richgo":
		p.exists = true
		p.Does = "tests"
		p.Source = "go"
	case "gleam test":
		p.exists = true
		p.Does = "tests"
		p.Source = "other"
	case "mix test":
		p.exists = true
		p.Does = "tests"
		p.Source = "elixir"
	case "node", "tsx":
		p.exists = true
		p.Instead = append(p.Instead, []Variant{{With: "--test", Does: "tests"}}...)
		p.Source = "js"
	case "swift test":
		p.exists = true
		p.Does = "tests"
		p.Source = "swift"
	}
}

var signsChecksTests = []Signed{
	{Signs: Signs{Prints: []Line{
		{Pattern: "ok  *[no tests to run]", Means: "nothing"},
		{Pattern: "ok  ", Means: "one-passed"},
		{Pattern: "ok\t", Means: "one-passed"},
		{Pattern: "? *[no test files]", Means: "nothing"},
		{Pattern: "testing: warning: no tests to run", Means: "nothing"},
		{Pattern: "--- PASS: ", Means: "passed"},
		{Pattern: "--- SKIP: ", Means: "one-skipped"},
		{Pattern: "{\"*Action\":\"fail\"", Means: "may-have-failed"},
		{Pattern: "{\"*Action\":\"pass\"", Means: "passed"},
		{Pattern: "--- FAIL: ", Means: "names-failure"},
		{Pattern: "FAIL\t*[build failed]", Means: "may-have-failed", Of: "tests build"},
		{Pattern: "FAIL\t", Means: "names-failure"},
		{Pattern: "FAIL$", Means: "may-have-failed", Shared: true},
		{Pattern: "panic: test timed out", Means: "may-have-failed"},
		{Pattern: "go: cannot find main module", Means: "may-have-failed", Of: "tests build lint types"},
		{Pattern: "go: updates to go.mod needed", Means: "may-have-failed", Of: "tests build lint types"}}}, Does: "tests", Source: "go"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "DONE # tests", Means: "counts"}}}, Does: "tests", Source: "go"},
	{Signs: Signs{Called: "jest", Prints: []Line{
		{Pattern: "Tests: *# total", Means: "counts"},
		{Pattern: "Test Suites: # failed", Means: "failed"},
		{Pattern: "FAIL ", Means: "names-failure", Shared: true},
		{Pattern: "No tests found", Means: "nothing", Shared: true}}}, Does: "tests", Source: "js"},
	{Signs: Signs{Called: "vitest", Prints: []Line{
		{Pattern: "Tests  *# ", Means: "counts"},
		{Pattern: "Test Files *# failed", Means: "failed"},
		{Pattern: "Errors  # error", Means: "may-have-failed"},
		{Pattern: "No test files found", Means: "nothing"}}}, Does: "tests", Source: "js"},
	{Signs: Signs{Called: "mocha", Prints: []Line{
		{Pattern: "Error: No test* found", Means: "nothing"},
		{Pattern: "# passing", Means: "counts"},
		{Pattern: "# failing$", Means: "counts"},
		{Pattern: "# pending$", Means: "counts"}}}, Does: "tests", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "# tests passed", Means: "counts", Shared: true},
		{Pattern: "# test* failed$", Means: "counts", Shared: true}}}, Does: "tests", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "# specs, # failure", Means: "counts"}}}, Does: "tests", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "TOTAL: # FAILED", Means: "failed"},
		{Pattern: "TOTAL: # SUCCESS", Means: "one-passed"}}}, Does: "tests", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "# pass$", Means: "counts"},
		{Pattern: "# fail$", Means: "counts"},
		{Pattern: "# skip$", Means: "counts"},
		{Pattern: "(fail) ", Means: "names-failure"}}}, Does: "tests", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "ok | # passed", Means: "counts"},
		{Pattern: "FAILED | # passed", Means: "counts"}}}, Does: "tests", Source: "js"},
	{Signs: Signs{Called: "playwright"}, Does: "tests", Source: "js"},
	{Signs: Signs{Called: "cypress", Prints: []Line{
		{Pattern: "✖  # of # failed", Means: "failed"}}}, Does: "tests", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "pass #$", Means: "counts", Of: "tests"},
		{Pattern: "fail #$", Means: "counts", Of: "tests"},
		{Pattern: "skipped #$", Means: "counts", Of: "tests"},
		{Pattern: "not ok # ", Means: "may-have-failed", Of: "tests", Shared: true}}}, Source: "js"},
	{Signs: Signs{Called: "pytest", Prints: []Line{
		{Pattern: "# passed$", Means: "counts", Shared: true},
		{Pattern: "# passed (", Means: "counts", Shared: true},
		{Pattern: "# passed, # ", Means: "counts", Shared: true},
		{Pattern: "# passed in #", Means: "counts", Shared: true},
		{Pattern: "# failed$", Means: "counts", Shared: true},
		{Pattern: "# failed, # ", Means: "counts", Shared: true},
		{Pattern: "# failed in #", Means: "counts", Shared: true},
		{Pattern: "# skipped$", Means: "counts", Shared: true},
		{Pattern: "# skipped, # ", Means: "counts", Shared: true},
		{Pattern: "# skipped in #", Means: "counts", Shared: true},
		{Pattern: "# deselected", Means: "nothing"},
		{Pattern: "# error in #.#s", Means: "counts"},
		{Pattern: "# errors in #.#s", Means: "counts"},
		{Pattern: "no tests ran", Means: "nothing"},
		{Pattern: "FAILED *::", Means: "names-failure"},
		{Pattern: "pytest: error: ", Means: "nothing"},
		{Pattern: "ImportError while loading conftest", Means: "may-have-failed"}}}, Does: "tests", Source: "python"},
	{Signs: Signs{Called: "unittest", Prints: []Line{
		{Pattern: "FAILED (", Means: "counts"},
		{Pattern: "FAIL: *(*)", Means: "names-failure"},
		{Pattern: "Ran 0 tests", Means: "nothing", Shared: true},
		{Pattern: "Ran # test* in ", Means: "counts"},
		{Pattern: "OK (skipped=#", Means: "counts"}}}, Does: "tests", Source: "python"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "test result: ", Means: "counts"},
		{Pattern: "test * ... FAILED", Means: "names-failure"},
		{Pattern: "error: test failed", Means: "may-have-failed"}}}, Does: "tests", Source: "rust"},
	{Signs: Signs{Called: "nextest", Prints: []Line{
		{Pattern: "Summary [*] # test", Means: "counts"}}}, Does: "tests", Source: "rust"},
	{Signs: Signs{Called: "rspec", Prints: []Line{
		{Pattern: "# example*, # failure", Means: "counts"},
		{Pattern: "rspec ./", Means: "names-failure"}}}, Does: "tests", Source: "ruby"},
	{Signs: Signs{Called: "minitest", Prints: []Line{
		{Pattern: "# runs, # assertions", Means: "counts"}}}, Does: "tests", Source: "ruby"},
	{Signs: Signs{Called: "phpunit", Prints: []Line{
		{Pattern: "OK (# test", Means: "counts"},
		{Pattern: "Tests: #, Assertions: ", Means: "counts"},
		{Pattern: "No tests executed", Means: "nothing"}}}, Does: "tests", Source: "php"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Tests: *# assertion", Means: "counts"}}}, Does: "tests", Source: "php"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Passed!*Failed: ", Means: "counts"},
		{Pattern: "Failed!*Failed: ", Means: "counts"},
		{Pattern: "Test summary: total: ", Means: "counts"},
		{Pattern: "No test matches the given", Means: "nothing"},
		{Pattern: "No test is available", Means: "nothing"}}}, Does: "tests", Source: "dotnet"},
	{Signs: Signs{Called: "ctest", Prints: []Line{
		{Pattern: "100% tests passed", Means: "one-passed"},
		{Pattern: "#% tests passed", Means: "failed"},
		{Pattern: "No tests were found", Means: "nothing"},
		{Pattern: "[  PASSED  ] 0 tests", Means: "nothing"},
		{Pattern: "[  PASSED  ]", Means: "one-passed"},
		{Pattern: "[  FAILED  ] ", Means: "names-failure"},
		{Pattern: "All tests passed (", Means: "one-passed"},
		{Pattern: "test cases: *# failed", Means: "counts"}}}, Does: "tests", Source: "c"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Fail:  *#$", Means: "counts", Shared: true},
		{Pattern: "Ok:  *#$", Means: "passed", Shared: true}}}, Does: "tests", Source: "c"},
	{Signs: Signs{Called: "xctest", Prints: []Line{
		{Pattern: "Executed # test*, with ", Means: "counts"},
		{Pattern: "*Test run with 0 tests *passed", Means: "nothing", Key: "Test run with "},
		{Pattern: "*Test run with # test* passed", Means: "one-passed", Key: "Test run with "},
		{Pattern: "*Test run with # test* failed", Means: "failed", Key: "Test run with "}}}, Does: "tests", Source: "swift"},
	{Signs: Signs{Called: "exunit", Prints: []Line{
		{Pattern: "# test*, # failure", Means: "counts"},
		{Pattern: "# doctest*, # failure", Means: "counts"},
		{Pattern: "There are no tests to run", Means: "nothing"}}}, Does: "tests", Source: "elixir"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "#:# +#*: All tests passed!", Means: "one-passed"},
		{Pattern: "#:# +#*: Some tests failed", Means: "failed"}}}, Does: "tests"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "# out of # tests failed", Means: "failed"}}}, Does: "tests"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Executed # out of # test*# fail", Means: "failed"}}}, Does: "tests"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Result: FAIL$", Means: "failed"}}}, Does: "tests"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "# success* / 0 failures / 0 errors", Means: "passed"},
		{Pattern: "# success* / # failure", Means: "failed"},
		{Pattern: "Total: # warning* / # error", Means: "started", Of: "lint"}}}, Does: "tests"},
	{Signs: Signs{Called: "gleeunit", Prints: []Line{
		{Pattern: "# passed, no failures", Means: "counts"}}}, Does: "tests", Source: "other"},
}
