package pg

import "testing"

// Server is never running on Windows.
type Server struct{}

// Start skips the test.
func Start(t testing.TB) *Server {
	t.Skip("skipped: the tests start PostgreSQL only on Unix")
	return nil
}

// NewDatabase is not reached.
func (*Server) NewDatabase() string { return "" }

// Restart is not reached.
func (*Server) Restart() {}

// Kill is not reached.
func (*Server) Kill() {}
