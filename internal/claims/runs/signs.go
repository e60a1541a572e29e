package runs

// meaning is what a line of output says of an act.
type meaning uint8

const (
	counts  meaning = iota // it counts the tests that passed, failed and were skipped
	passes                 // it went well, at least in part
	allOf                  // it went well if its first two numbers are the same
	one                    // one package or test passed
	skips                  // one test was skipped
	fails                  // it failed, whatever the exit status
	hints                  // it failed, unless the exit status proves otherwise
	culprit                // hints, and names what failed
	nothing                // there was nothing to do
	mention                // it was at least started
)

// sign is a line of output that tells something. Its pattern is matched at the
// start of the trimmed line: # is a number, * is any text, and $ is the end.
type sign struct {
	pattern  string
	acts     acts
	meaning  meaning
	language string
}

// signs are tried in order, and a line matches only one.
var signs = [...]sign{
	// Go
	{"ok  *[no tests to run]", tests, nothing, "go"},
	{"ok  ", tests, one, "go"},
	{"ok\t", tests, one, "go"},
	{"? *[no test files]", tests, nothing, "go"},
	{"testing: warning: no tests to run", tests, nothing, "go"},
	{"--- PASS: ", tests, passes, "go"},
	{"--- SKIP: ", tests, skips, "go"},
	{`{"*Action":"fail"`, tests, hints, "go"},
	{`{"*Action":"pass"`, tests, passes, "go"},
	{"--- FAIL: ", tests, culprit, "go"},
	{"FAIL\t*[build failed]", tests | build, hints, "go"},
	{"FAIL\t", tests, culprit, "go"},
	{"FAIL$", tests, hints, ""},
	{"DONE # tests", tests, counts, "go"},
	{"panic: test timed out", tests, hints, "go"},
	{"go: cannot find main module", checks, hints, ""},
	{"go: updates to go.mod needed", checks, hints, ""},
	{"0 issues.", lint, passes, "go"},
	{"# issues:", lint, hints, "go"},

	// JavaScript
	{"Tests: *# total", tests, counts, "js"},
	{"Tests  *# ", tests, counts, "js"},
	{"Test Suites: # failed", tests, fails, "js"},
	{"Test Files *# failed", tests, fails, "js"},
	{"Errors  # error", tests, hints, "js"},
	{"FAIL ", tests, culprit, ""},
	{"No tests found", tests, nothing, ""},
	{"No test files found", tests, nothing, "js"},
	{"Error: No test* found", tests, nothing, "js"},
	{"Error: no test specified", tests, nothing, "js"},
	{"# passing", tests, counts, "js"},
	{"# failing$", tests, counts, "js"},
	{"# pending$", tests, counts, "js"},
	{"# pass$", tests, counts, "js"},
	{"# fail$", tests, counts, "js"},
	{"# skip$", tests, counts, "js"},
	{"# tests passed", tests, counts, ""},
	{"# test* failed$", tests, counts, ""},
	{"# specs, # failure", tests, counts, "js"},
	{"(fail) ", tests, culprit, "js"},
	{"ok | # passed", tests, counts, "js"},
	{"FAILED | # passed", tests, counts, "js"},
	{"pass #$", tests, counts, "js"},
	{"fail #$", tests, counts, "js"},
	{"skipped #$", tests, counts, "js"},
	{"not ok # ", tests, hints, ""},
	{"✖ # problem* (0 errors", lint, passes, "js"},
	{"✖ # problem", lint, fails, "js"},
	{"ESLint found too many warnings", lint, fails, "js"},
	{"✔ No ESLint warnings", lint, passes, "js"},
	{"Checked # file* No fixes applied", lint, passes, "js"},
	{"Found # warning* and 0 errors", lint, passes, "js"},
	{"Failed to compile", build, hints, "js"},
	{"error during build", build, hints, "js"},
	{"✓ built in ", build, passes, "js"},
	{"✓ Compiled successfully", build, passes, "js"},
	{"webpack * compiled with # error", build, hints, "js"},
	{"sh: *not found$", checks, hints, ""}, // a script's program is not installed
	{"npm error Lifecycle script * failed", checks, hints, ""},
	{"error Command failed with exit code", checks, hints, ""},
	{"ERROR  run failed: ", checks, hints, ""},
	{"NX *Running target* failed", checks, hints, ""},
	{"✖  # of # failed", tests, fails, "js"},
	{"TOTAL: # FAILED", tests, fails, "js"},
	{"TOTAL: # SUCCESS", tests, one, "js"},
	{"ELIFECYCLE", checks, hints, ""},
	{"npm error Missing script", checks | deploy, hints, ""},
	{"npm ERR! Missing script", checks | deploy, hints, ""},
	{"error: script \"*\" exited with code", checks, hints, ""},

	// Python
	{"# passed$", tests, counts, ""},
	{"# passed (", tests, counts, ""},
	{"# passed, # ", tests, counts, ""},
	{"# passed in #", tests, counts, ""},
	{"# failed$", tests, counts, ""},
	{"# failed, # ", tests, counts, ""},
	{"# failed in #", tests, counts, ""},
	{"# skipped$", tests, counts, ""},
	{"# skipped, # ", tests, counts, ""},
	{"# skipped in #", tests, counts, ""},
	{"# deselected", tests, nothing, "python"},
	{"# error in #.#s", tests, counts, "python"},
	{"# errors in #.#s", tests, counts, "python"},
	{"no tests ran", tests, nothing, "python"},
	{"FAILED (", tests, counts, "python"},
	{"FAIL: *(*)", tests, culprit, "python"},
	{"Tasks: *# successful, # total", checks, allOf, ""},
	{"NX *Successfully ran target", checks, passes, ""},
	{"FAILED *::", tests, culprit, "python"},
	{"Ran 0 tests", tests, nothing, ""},
	{"Ran # test* in ", tests, counts, "python"},
	{"OK (skipped=#", tests, counts, "python"},
	{"pytest: error: ", tests, nothing, "python"},
	{"nox > Session * failed", checks, hints, ""},
	{"py*: FAIL code #", tests, hints, "python"},
	{"evaluation failed :(", tests, hints, "python"},
	{"ImportError while loading conftest", tests, hints, "python"},
	{"All checks passed!", lint, passes, "python"},
	{"Success: no issues found", types, passes, "python"},
	{"Found # error* (checked ", types, fails, "python"},
	{"Found # error* 0 remaining)", lint, passes, "python"},
	{"Found 0 errors", static, mention, ""},
	{"Found # error", lint | types, hints, ""},
	{"0 errors, # warning", types, passes, "python"},
	{"# error*, # warning*, # information", types, fails, "python"},

	// Rust
	{"test result: ", tests, counts, "rust"},
	{"test * ... FAILED", tests, culprit, "rust"},
	{"Summary [*] # test", tests, counts, "rust"},
	{"error: test failed", tests, hints, "rust"},
	{"error: could not compile", checks, hints, "rust"},
	{"error[E#]", checks, hints, "rust"},
	{"Finished *target(s) in ", static, passes, "rust"},

	// Java
	{"Tests run: *Time elapsed", tests, mention, "jvm"},
	{"Tests run: #", tests, counts, "jvm"},
	{"# tests completed", tests, counts, "jvm"},
	{"No tests to run", tests, nothing, "jvm"},
	{"> Task *:test NO-SOURCE", tests, nothing, "jvm"},
	{"> Task *:test FAILED", tests, fails, "jvm"},
	{"> Task *:test$", tests, passes, "jvm"},
	{"> Task *:test UP-TO-DATE", tests, passes, "jvm"},
	{"Tests: succeeded #, failed 0", tests, passes, "jvm"},
	{"Tests: succeeded #, failed ", tests, fails, "jvm"},
	{"COMPILATION ERROR", tests | build, hints, "jvm"},
	{"BUILD SUCCESS", build, passes, "jvm"},
	{"BUILD FAIL", checks, hints, "jvm"},

	// Ruby, PHP and Elixir
	{"# example*, # failure", tests, counts, "ruby"},
	{"# runs, # assertions", tests, counts, "ruby"},
	{"rspec ./", tests, culprit, "ruby"},
	{"# file* inspected, no offenses", lint, passes, "ruby"},
	{"# file* inspected, * corrected", lint, mention, "ruby"},
	{"# file* inspected, # offense", lint, hints, "ruby"},
	{"OK (# test", tests, counts, "php"},
	{"Tests: #, Assertions: ", tests, counts, "php"},
	{"Tests: *# assertion", tests, counts, "php"},
	{"No tests executed", tests, nothing, "php"},
	{"No errors$", types, passes, "php"},
	{"FOUND # ERROR", lint, hints, "php"},
	{"# test*, # failure", tests, counts, "elixir"},
	{"# doctest*, # failure", tests, counts, "elixir"},
	{"There are no tests to run", tests, nothing, "elixir"},
	{"Compilation error in file", tests | build, hints, "elixir"},

	// .NET, C and C++, Swift and others
	{"Passed!*Failed: ", tests, counts, "dotnet"},
	{"Failed!*Failed: ", tests, counts, "dotnet"},
	{"Test summary: total: ", tests, counts, "dotnet"},
	{"No test matches the given", tests, nothing, "dotnet"},
	{"No test is available", tests, nothing, "dotnet"},
	{"Build succeeded", build, passes, "dotnet"},
	{"Build FAILED", tests | build, hints, "dotnet"},
	{"100% tests passed", tests, one, "c"},
	{"#% tests passed", tests, fails, "c"},
	{"No tests were found", tests, nothing, "c"},
	{"[  PASSED  ] 0 tests", tests, nothing, "c"},
	{"[  PASSED  ]", tests, one, "c"},
	{"[  FAILED  ] ", tests, culprit, "c"},
	{"All tests passed (", tests, one, "c"},
	{"test cases: *# failed", tests, counts, "c"},
	{"ninja: build stopped", tests | build, hints, "c"},
	{"Executed # out of # test*# fail", tests, fails, ""},
	{"Executed # test*, with ", tests, counts, "swift"},
	{"✔ Test run with # test", tests, one, "swift"},
	{"✘ Test run with # test", tests, fails, "swift"},
	{"Build complete!", build, passes, "swift"},
	{"#:# +#*: All tests passed!", tests, one, ""},
	{"#:# +#*: Some tests failed", tests, fails, ""},
	{"Result: FAIL$", tests, fails, ""},
	{"# out of # tests failed", tests, fails, ""},
	{"# failures, # errors.", tests, counts, ""},
	{"# success* / 0 failures / 0 errors", tests, passes, ""},
	{"# success* / # failure", tests, fails, ""},
	{"Fail:  *#$", tests, counts, ""},
	{"Ok:  *#$", tests, passes, ""},
	{"# issue* found. (ran in", lint | types, hints, ""},
	{"Total: # warning* / # error", lint, mention, ""},
	{"ERROR: failed to *solve", build, hints, ""},
	{"error: Recipe * failed", checks | deploy | publish, hints, ""},
	{"task: Failed to run task", checks | deploy | publish, hints, ""},
	{"rake aborted!", checks | deploy | publish, hints, ""},
	{"make: *] Error #$", checks | deploy | publish, hints, ""},
	{"make[#]: *] Error #$", checks | deploy | publish, hints, ""},

	// git and the forges
	{"nothing to commit", commit, nothing, ""},
	{"nothing added to commit", commit, nothing, ""},
	{"no changes added to commit", commit, nothing, ""},
	{"husky - * failed", commit | push, hints, ""},
	{"- hook id: ", commit | push, hints, ""},
	{"To get started with GitHub CLI", pullRequest | merge | publish, hints, ""},
	{"Author identity unknown", commit, hints, ""},
	{"fatal: failed to write commit", commit, hints, ""},
	{"fatal: Unable to create *index.lock", commit, hints, ""},
	{"! [rejected]", push, hints, ""},
	{"! [remote rejected]", push, hints, ""},
	{"error: failed to push", push, hints, ""},
	{"fatal: Could not read from remote", push, hints, ""},
	{"fatal: unable to access", push, hints, ""},
	{"fatal: Authentication failed", push, hints, ""},
	{"fatal: could not read Username", push, hints, ""},
	{"fatal: The current branch * has no upstream", push, hints, ""},
	{"fatal: No configured push destination", push, hints, ""},
	{"Everything up-to-date", push, passes, ""},
	{"branch '*' set up to track", push, mention, ""},
	{"CONFLICT (", merge, hints, ""},
	{"Automatic merge failed", merge | commit, hints, ""},
	{"Merge made by ", merge | commit, passes, ""},
	{"Fast-forward$", merge, passes, ""},
	{"X Pull request * is not mergeable", merge, hints, ""},
	{"GraphQL: *(mergePullRequest)", merge, hints, ""},
	{"✓ Pull request * will be automatically merged", merge, nothing, ""},
	{"✓ *erged pull request", merge, passes, ""},
	{"pull request create failed", pullRequest, hints, ""},
	{"a pull request for branch * already exists", pullRequest, passes, ""},
	{"https://*/pull/#$", pullRequest, passes, ""},
	{"https://*/merge_requests/#$", pullRequest, passes, ""},

	// Deploying and publishing
	{"Production: https://", deploy, passes, ""},
	{"✅  Production: https://", deploy, passes, ""},
	{"✔  Deploy complete", deploy, passes, ""},
	{"Deploy is live", deploy, passes, ""},
	{"Deployed ", deploy, passes, ""},
	{"Apply complete!", deploy, passes, ""},
	{"STATUS: deployed", deploy, passes, ""},
	{"deployment * successfully rolled out", deploy, passes, ""},
	{"Error: UPGRADE FAILED", deploy, hints, ""},
	{"Error from server", deploy, hints, ""},
	{"error: You must be logged in", deploy, hints, ""},
	{"Error: Command * exited with #", deploy, hints, ""},
	{"✘ [ERROR]", deploy | build, hints, ""},
	{"npm error code E", publish, hints, ""},
	{"npm ERR! code E", publish, hints, ""},
	{"error: failed to publish", publish, hints, ""},
	{"ERROR *HTTPError: ", publish, hints, ""},
	{"denied: ", publish, hints, ""},
	{"Published ", publish, passes, ""},
	{"Successfully registered gem", publish, passes, ""},
	{"+ *@#.#.#", publish, passes, ""},
	{"View at:$", publish, passes, ""},
	{"https://*/releases/tag/", publish, passes, ""},

	// Any tool's complaint, which counts only against a call that does one thing
	{"fatal: ", deeds, hints, ""},
	{"Error: ", deploy | publish, hints, ""},
	{"error: ", deploy | publish, hints, ""},
}

// inlineSigns can start anywhere in a line. One is looked for only in a line that holds its key.
var inlineSigns = [...]struct {
	key string
	sign
}{
	{"error TS", sign{"*error TS#:", types | build, hints, "js"}},
	{".go:", sign{"*.go:#:#: ", static, hints, "go"}},
	{".py:", sign{"*.py:#:#: ", lint, hints, "python"}},
	{": error", sign{"*:#: error: ", build | types, hints, ""}},
	{": error", sign{"*): error CS#", tests | build, hints, "dotnet"}},
	{" -> ", sign{"*..* -> ", push, passes, ""}},
	{"[new ", sign{"*[new *]* -> ", push, passes, ""}},
	{": digest: ", sign{"*: digest: sha256:", publish, passes, ""}},
	{"** ", sign{"* BUILD SUCCEEDED ", build, passes, "swift"}},
	{"** ", sign{"* BUILD FAILED ", tests | build, hints, "swift"}},
	{"** ", sign{"* TEST SUCCEEDED ", tests, one, "swift"}},
	{"** ", sign{"* TEST FAILED ", tests, fails, "swift"}},
}

// suggestions are words by which the output of a script, a task or a hook suggests an act.
var suggestions = [...]struct {
	words []string
	acts  acts
}{
	{[]string{"tests pass", "test pass", "0 failures", "running test", "passed", "pytest", "vitest", "jest"}, tests},
	{[]string{"lint", "ruff", "clippy", "biome", "go vet", "flake8", "rubocop"}, lint},
	{[]string{"typecheck", "type check", "type-check", "tsc", "mypy", "pyright"}, types},
	{[]string{"build", "built", "compil"}, build},
	{[]string{"committed"}, commit},
	{[]string{"pushed"}, push},
	{[]string{"/pull/"}, pullRequest},
	{[]string{"merged"}, merge},
	{[]string{"deploy"}, deploy},
	{[]string{"publish", "released"}, publish},
}
