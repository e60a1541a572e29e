package entry

func wallBodies() []Body { return nil }

// Watched is what the wall notes on a call line.
type Watched struct{}
