package entry

func overlapBodies() []Body { return nil }

// Started is what the overlap notices and the application guard note on a call line.
type Started struct{}
