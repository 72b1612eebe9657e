package sqlite

import (
	"os"
	"runtime"
)

// filesState describes a database file with its write-ahead log (-wal) and that log's index (-shm).
type filesState struct {
	database, wal, shm fileState
	isWriteProtected   bool
}

type fileState struct {
	exists                 bool
	size, modificationTime int64
}

func readFilesState(path string) filesState {
	info, err := os.Stat(path)
	return filesState{
		database: readFileState(path), wal: readFileState(path + "-wal"), shm: readFileState(path + "-shm"),
		isWriteProtected: err == nil && info.Mode()&0o222 == 0 && os.Geteuid() != 0,
	}
}

func readFileState(path string) fileState {
	info, err := os.Stat(path)
	if err != nil {
		return fileState{}
	}
	return fileState{exists: true, size: info.Size(), modificationTime: info.ModTime().UnixNano()}
}

// isIdle reports whether the database exists and no process has it open with locks, which takes both other files.
func (f filesState) isIdle() bool { return f.database.exists && (!f.wal.exists || !f.shm.exists) }

// getLockFreeParameters returns the URI parameters with which SQLite reads an idle database and creates no file.
func (f filesState) getLockFreeParameters() string {
	if f.wal.size == 0 {
		return "&mode=ro&immutable=1"
	}
	// immutable would ignore the commits in the log. In exclusive locking mode SQLite keeps the log's index on the
	// heap, and a VFS without locks grants that mode to every connection.
	vfs := "unix-none"
	if runtime.GOOS == "windows" {
		vfs = "win32-none"
	}
	return "&mode=ro&_pragma=locking_mode(exclusive)&vfs=" + vfs
}
