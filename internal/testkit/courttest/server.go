package courttest

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

// Server is a running `bailiff court serve`.
type Server struct {
	Registrar *testkit.Machine
	URL       string
	Log       bytes.Buffer // read it once the server has ended

	running *exec.Cmd
}

// Serve starts a server on the Registrar's machine at a URL, or with none on a free port of loopback. It ends with the test.
func Serve(m *testkit.Machine, url string, args ...string) *Server {
	m.T.Helper()
	return ServeProgram(m, home.Program, url, args...)
}

// ServeProgram is Serve for another build of the program.
func ServeProgram(m *testkit.Machine, program, url string, args ...string) *Server {
	m.T.Helper()
	_, address, _ := strings.Cut(url, "://")
	args = append([]string{"court", "serve", "--listen", cmp.Or(address, "127.0.0.1:0")}, args...)
	s := &Server{Registrar: m, running: m.Command(m.User, program, args...)}
	s.running.Stderr = &s.Log
	out, err := s.running.StdoutPipe()
	testkit.Must(m.T, err)
	testkit.Must(m.T, s.running.Start())
	m.T.Cleanup(func() { _ = s.End(syscall.SIGKILL) })
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		m.T.Fatalf("the server did not start: %v\n%s", s.running.Wait(), &s.Log)
	}
	s.URL = strings.TrimSpace(line[strings.Index(line, "http"):])
	return s
}

// Registrar returns a machine whose `bailiff court` commands all use one database.
func Registrar(t testing.TB, database string) *testkit.Machine {
	m := testkit.NewMachine(t)
	m.Env = append(m.Env, "BAILIFF_COURT_DATABASE="+database)
	return m
}

// Signal sends the server a signal.
func (s *Server) Signal(signal syscall.Signal) { _ = s.running.Process.Signal(signal) }

// End sends the server a signal, and waits for it to exit.
func (s *Server) End(signal syscall.Signal) error {
	s.Signal(signal)
	return s.running.Wait()
}

// Court runs `bailiff court` with the arguments, as the Registrar.
func (s *Server) Court(args ...string) testkit.Ran {
	s.Registrar.T.Helper()
	return s.Registrar.Bailiff(s.Registrar.User, append([]string{"court"}, args...)...)
}

// JSON is Court for a command that must succeed, and returns what it prints with --json.
func (s *Server) JSON(args ...string) gjson.Result {
	s.Registrar.T.Helper()
	return gjson.Parse(s.Court(append(args, "--json")...).Want(0).Stdout)
}

// Join invites a person, and runs the invitation's command on their machine with any further arguments.
func (s *Server) Join(m *testkit.Machine, email string, args ...string) testkit.Ran {
	m.T.Helper()
	command := strings.Fields(s.JSON("invite", email).Get("command").String())
	return m.Bailiff(m.User, append(command[1:], args...)...).Want(0)
}

// Certificate writes a certificate that is good for loopback, and its key, and returns their paths.
func Certificate(t testing.TB) (certificate, key string) {
	borrowed := httptest.NewTLSServer(http.NotFoundHandler())
	borrowed.Close()
	private, err := x509.MarshalPKCS8PrivateKey(borrowed.TLS.Certificates[0].PrivateKey)
	testkit.Must(t, err)
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{
		"cert.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: borrowed.Certificate().Raw})),
		"key.pem":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})),
	})
	return filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
}

// FreeAddress returns an address on loopback at which nothing is listening.
func FreeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// Eventually waits for something that happens in the background.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}
