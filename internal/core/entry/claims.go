package entry

func claimBodies() []Body { return nil }

// Planned is what the claim check notes on a call line.
type Planned struct{}

// Observed is what the claim check notes on a result line.
type Observed struct{}

func (Observed) summary() string { return "" }
