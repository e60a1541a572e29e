//go:build unix

// Package pg starts a throwaway PostgreSQL server for a test, as root or not.
package pg

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
	"github.com/shirou/gopsutil/v4/process"

	"bailiff/internal/testkit"
)

// Server is a running server. It listens only on a socket in a private folder.
type Server struct {
	t         testing.TB
	bin, dir  string
	owner     *syscall.Credential // PostgreSQL refuses to run as root
	running   *exec.Cmd
	databases atomic.Int64
}

func findBin() string {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return ""
	}
	return filepath.Dir(slices.Max(found))
}

// Start starts a server that ends with the test. Without PostgreSQL, the test is skipped.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, bin: findBin()}
	testkit.Need(t, s.bin != "", "PostgreSQL's server is not installed")
	// Not the test's own folder: another account must reach this one, and a socket's path must be short.
	dir, err := os.MkdirTemp("/var/tmp", "bailiff-pg")
	testkit.Must(t, err)
	s.dir = dir
	t.Cleanup(func() {
		s.stop()
		_ = os.RemoveAll(dir)
	})
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		testkit.Must(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		testkit.Must(t, os.Chown(dir, uid, gid))
	}
	initdb := s.command("initdb", "-D", "data", "-U", "bailiff", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	if out, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	s.Restart()
	return s
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Credential: s.owner}
	return cmd
}

func (s *Server) url(database string) string {
	return "postgres://bailiff@/" + database + "?" + url.Values{"host": {s.dir}}.Encode()
}

func (s *Server) exec(statement string) error {
	db, err := sql.Open("pgx", s.url("postgres"))
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(statement)
	return err
}

// NewDatabase makes an empty database and returns its URL.
func (s *Server) NewDatabase() string {
	name := fmt.Sprint("court", s.databases.Add(1))
	testkit.Must(s.t, s.exec("CREATE DATABASE "+name))
	return s.url(name)
}

// Restart starts the server after Kill, and waits until it has recovered.
func (s *Server) Restart() {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.dir, "log"))
	testkit.Must(s.t, err)
	defer log.Close()
	s.running = s.command("postgres", "-D", "data", "-k", s.dir, "-c", "listen_addresses=", "-c", "dynamic_shared_memory_type=mmap")
	s.running.Stderr = log
	testkit.Must(s.t, s.running.Start())
	for start := time.Now(); s.exec("SELECT 1") != nil; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			said, _ := os.ReadFile(log.Name())
			s.t.Fatalf("PostgreSQL did not start:\n%s", said)
		}
	}
}

// Kill ends the server and each of its workers with SIGKILL.
func (s *Server) Kill() {
	s.t.Helper()
	// Stopped, it starts no more workers and reaps none, so each pid stays that of its child.
	testkit.Must(s.t, s.running.Process.Signal(syscall.SIGSTOP))
	workers, err := (&process.Process{Pid: int32(s.running.Process.Pid)}).Children()
	testkit.Must(s.t, err)
	for _, worker := range workers {
		_ = worker.Kill()
	}
	for _, worker := range workers {
		for status, err := worker.Status(); err == nil && !slices.Contains(status, process.Zombie); status, err = worker.Status() {
			time.Sleep(time.Millisecond)
		}
	}
	_ = s.running.Process.Kill()
	_ = s.running.Wait()
	s.running = nil
}

func (s *Server) stop() {
	if s.running != nil {
		_ = s.running.Process.Signal(syscall.SIGQUIT) // an immediate shutdown, which takes the workers with it
		_ = s.running.Wait()
	}
}
