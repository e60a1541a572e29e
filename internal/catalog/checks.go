package catalog

// Checks is what the claim check knows of a program.
type Checks struct{}

// ChecksExample is what the claim check should make of an example.
type ChecksExample struct{}
