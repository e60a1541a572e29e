//go:build linux

package pwsh_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/shell/pwsh"
	"bailiff/internal/sys/words"
	"bailiff/internal/testkit"
)

// ask has real PowerShell run code on $in, and decodes what it gives.
func ask(t *testing.T, code string, in, out any) {
	t.Helper()
	data, _ := json.Marshal(in)
	cmd := testkit.PowerShell(t, "-Command", "$in = [Console]::In.ReadToEnd() | ConvertFrom-Json; ConvertTo-Json -Depth 5 @("+code+")")
	cmd.Stdin = strings.NewReader(string(data))
	answer, err := cmd.Output()
	if err != nil || json.Unmarshal(answer, out) != nil {
		t.Fatalf("%v\n%s", err, answer)
	}
}

type realCmdlet struct {
	Name                         string
	Values, Switches, Positional []string
}

const describeCmdlets = `
$common = [Management.Automation.Cmdlet]::CommonParameters + [Management.Automation.Cmdlet]::OptionalCommonParameters
foreach ($name in $in) {
	$c = Get-Command $name
	$own = $c.Parameters.Values | Where-Object Name -notin $common
	@{
		Name = $c.Name
		Values = @($own | Where-Object -Not SwitchParameter | ForEach-Object { $_.Name; $_.Aliases })
		Switches = @($own | Where-Object SwitchParameter | ForEach-Object { $_.Name; $_.Aliases })
		Positional = @($c.ParameterSets.Parameters | Where-Object Position -ge 0 | Sort-Object Position | ForEach-Object Name | Select-Object -Unique)
	}
}`

func spellings(parameters words.Set) []string {
	return slices.Sorted(strings.FieldsSeq(strings.NewReplacer("=", " ", "...", "").Replace(string(parameters))))
}

// A prefix is unambiguous only among all of a cmdlet's parameters, so the table must have each one.
func TestParametersAreTheRealOnes(t *testing.T) {
	t.Parallel()
	var names []string
	for _, c := range pwsh.Cmdlets() {
		if c.Positional != "" && c.Name != "mkdir" { // that is a function, and only on Windows
			names = append(names, c.Name)
		}
	}
	var described []realCmdlet
	ask(t, describeCmdlets, names, &described)
	if len(described) != len(names) {
		t.Fatalf("PowerShell knows %d of %d", len(described), len(names))
	}
	for _, real := range described {
		c := pwsh.Find(real.Name)
		slices.Sort(real.Values)
		slices.Sort(real.Switches)
		if got := spellings(c.Positional.With(c.Values)); !slices.Equal(got, real.Values) {
			t.Errorf("%s takes values for\n%v, and the table has\n%v", c.Name, real.Values, got)
		}
		if got := spellings(c.Switches); !slices.Equal(got, real.Switches) {
			t.Errorf("%s has the switches\n%v, and the table has\n%v", c.Name, real.Switches, got)
		}
		for i, parameter := range strings.Fields(string(c.Positional)) {
			if i >= len(real.Positional) || !slices.Contains(spellings(words.Set(parameter)), real.Positional[i]) {
				t.Errorf("%s takes %v by position, and the table has %s", c.Name, real.Positional, c.Positional)
			}
		}
	}
}

// The modules that come with PowerShell are code that we did not write.
func TestParsesPowerShellsOwnModules(t *testing.T) {
	t.Parallel()
	var scripts []struct{ Name, Text string }
	ask(t, `Get-ChildItem $PSHOME -Recurse -Include *.ps1, *.psm1, *.psd1 | ForEach-Object { @{ Name = $_.Name; Text = [IO.File]::ReadAllText($_) } }`, nil, &scripts)
	size := 0
	for _, script := range scripts {
		size += len(script.Text)
		if _, err := pwsh.Parse(script.Text); err != nil {
			t.Errorf("%s: %v", script.Name, err)
		}
	}
	t.Logf("%d files, %d bytes", len(scripts), size)
	if len(scripts) < 5 {
		t.Error("too few were found for the test to mean much")
	}
}
