package judgecmd

import (
	"os"
	"testing"

	"bailiff/internal/testkit"
)

func TestVerifyDerivesTheDigestFromSource(t *testing.T) {
	m := testkit.NewMachine(t)
	m.Env = append(m.Env, "PATH="+os.Getenv("PATH"), "GOCACHE="+os.Getenv("GOCACHE"), "GOTOOLCHAIN=local")
	small := map[string]string{"go.mod": "module bailiff\n", "cmd/bailiff/main.go": "package main\n\nfunc main() { println(1) }\n"}
	testkit.WriteFiles(t, m.Dir+"/here", small)
	testkit.WriteFiles(t, m.Dir+"/there", small)
	m.Bailiff(m.Dir+"/here", "judge", "seal").Want(0).Says("Sealed sha256:", "another build")
	m.Bailiff(m.Dir+"/here", "judge", "seal", "--verify", "--source", "../there").Want(0).Says("The source gives the sealed judge")
	testkit.WriteFiles(t, m.Dir+"/there", map[string]string{"cmd/bailiff/main.go": "package main\n\nfunc main() { println(2) }\n"})
	m.Bailiff(m.Dir+"/here", "judge", "seal", "--verify", "--source", "../there").Want(1).Says("does not give the sealed judge")
}
