package witness

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

// systemBase is under Program Files, because any account may make a folder in ProgramData.
func systemBase() string {
	dir, _ := windows.KnownFolderPath(windows.FOLDERID_ProgramFiles, 0)
	return filepath.Join(cmp.Or(dir, `C:\Program Files`), "Bailiff Clerk")
}

func toolDirs() []string {
	dir, _ := windows.GetSystemDirectory()
	return []string{cmp.Or(dir, `C:\Windows\System32`)}
}

func owned(string) bool { return true }

// Address is the Clerk's named pipe.
func (p Place) Address() string { return `\\.\pipe\` + p.Name() }

// exchange gives up on the deadline by itself, as a pipe opened as a file has none.
func (c *Clerk) exchange(question []byte, deadline time.Time, reply *Reply) error {
	var got Reply
	done := make(chan error, 1)
	go func() { done <- c.converse(question, deadline, &got) }()
	select {
	case err := <-done:
		*reply = got
		return err
	case <-time.After(time.Until(deadline)):
		return os.ErrDeadlineExceeded
	}
}

func (c *Clerk) converse(question []byte, deadline time.Time, reply *Reply) error {
	pipe, err := os.OpenFile(c.Address(), os.O_RDWR, 0)
	for errors.Is(err, windows.ERROR_PIPE_BUSY) && time.Now().Before(deadline) {
		time.Sleep(2 * time.Millisecond)
		pipe, err = os.OpenFile(c.Address(), os.O_RDWR, 0)
	}
	if err != nil {
		return err
	}
	defer pipe.Close()
	// While the Clerk is stopped, any account can make a pipe of this name.
	security, err := windows.GetSecurityInfo(windows.Handle(pipe.Fd()), windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return err
	}
	owner, _, ownerErr := security.Owner()
	account, _, _, err := windows.LookupSID("", c.Account)
	if err = errors.Join(err, ownerErr); err != nil {
		return err
	} else if !owner.Equals(account) {
		return errors.New("its pipe belongs to another account")
	}
	if _, err := pipe.Write(question); err != nil {
		return err
	}
	return json.NewDecoder(pipe).Decode(reply)
}
