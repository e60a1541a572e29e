package pins

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// watcher hears from the kernel which of a copy's folders a run touched, so
// that the others need not be read.
type watcher struct {
	fd      int
	folders map[uint32]*folder // by watch
}

// watch returns nil if the system has no watches to spare.
func watch(dir string, folders []folder) *watcher {
	const changes = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE |
		unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil
	}
	w := &watcher{fd, make(map[uint32]*folder, len(folders))}
	for i := range folders {
		id, err := unix.InotifyAddWatch(fd, filepath.Join(dir, folders[i].path), changes)
		if err != nil {
			w.close()
			return nil
		}
		w.folders[uint32(id)] = &folders[i]
	}
	return w
}

// touched returns the folders whose files may have changed since it was last
// called. It does not know if events were lost, or a folder itself changed.
func (w *watcher) touched() (folders []folder, known bool) {
	seen, buf := map[*folder]bool{}, make([]byte, 64<<10)
	for w != nil {
		n, err := unix.Read(w.fd, buf)
		if err != nil {
			return folders, errors.Is(err, unix.EAGAIN)
		}
		for event := buf[:n]; len(event) > 0; { // a watch, a mask, a cookie, a length and a name
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(event[12:])
			f, name := w.folders[binary.NativeEndian.Uint32(event)], strings.TrimRight(string(event[unix.SizeofInotifyEvent:end]), "\x00")
			if f == nil || name == "" || f.names[name] == isFolder {
				return nil, false
			}
			event = event[end:]
			if !seen[f] {
				seen[f], folders = true, append(folders, *f)
			}
		}
	}
	return nil, false
}

// close does not wait: the kernel takes some milliseconds to drop the watches.
func (w *watcher) close() {
	if w != nil {
		go unix.Close(w.fd)
	}
}
