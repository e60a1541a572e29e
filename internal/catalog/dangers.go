package catalog

// Dangers is what a program can destroy or reveal.
type Dangers struct{}

// DangersExample is what the built-in protections should make of an example.
type DangersExample struct{}
