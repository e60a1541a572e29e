package mandate

// Periods returns the time limits of clauses 8 to 10, in minutes.
func Periods() map[string]int {
	return map[string]int{"complaint": 72 * 60, "account": 2 * 60, "cure-dispute": 45}
}
