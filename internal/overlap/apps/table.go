package apps

import (
	"slices"
	"strings"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/proc"
)

// The measure of a machine that has no room for another application.
const (
	memoryFreeBelow = 15 // per cent
	loadPerCore     = 1.5
)

var defaults = []home.App{{
	Name: "LibreOffice",
	Programs: []string{"soffice", "soffice.bin", "soffice.com", "libreoffice", "loffice", "lowriter", "localc", "loimpress", "lodraw",
		"lomath", "lobase", "loweb", "unoconv", "unoserver", "org.libreoffice.LibreOffice"},
	Processes: []string{"soffice", "soffice.bin", "oosplash"},
	Libraries: []string{"libreoffice-convert", "libreoffice", "unoconv", "awesome-unoconv", "office-to-pdf",
		"docx-pdf-libreoffice", "carbone", "libreconv", "officehelper"},
	Failures: []string{"source file could not be loaded", "Error: no export filter", "Error: Please verify input parameters",
		"Fatal exception: Signal", "Unspecified Application Error", "User installation could not be completed"},
}}

// table returns the guarded applications. The operator's row for a built-in one changes only what it sets.
func table(config home.AppsConfig) []home.App {
	if !home.On(config.Guard) {
		return nil
	} else if len(config.Apps) == 0 {
		return defaults
	}
	all := slices.Clone(defaults)
	for _, row := range config.Apps {
		if row.Name == "" && len(row.Programs) > 0 {
			row.Name = row.Programs[0]
		}
		var base home.App
		if i := slices.IndexFunc(all, func(app home.App) bool { return strings.EqualFold(app.Name, row.Name) }); i >= 0 {
			base = all[i]
			all = slices.Delete(all, i, i+1)
		}
		row.Programs = or(row.Programs, base.Programs, []string{strings.ToLower(row.Name)})
		row.Processes = or(row.Processes, base.Processes, row.Programs)
		row.Libraries, row.Failures = or(row.Libraries, base.Libraries), or(row.Failures, base.Failures)
		if home.On(row.Guard) && row.Name != "" {
			all = append(all, row)
		}
	}
	return all
}

// or returns the first list that is set.
func or(lists ...[]string) []string {
	for _, list := range lists {
		if list != nil {
			return list
		}
	}
	return nil
}

// starts reports whether program is one of the app's, perhaps with a version after it, as in libreoffice7.6.
func starts(app home.App, program string) bool {
	program = proc.BaseName(program)
	return slices.Contains(app.Programs, program) || slices.Contains(app.Programs, strings.TrimRight(program, "0123456789."))
}
