package neo4jdev

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"ripple/internal/dev/testutil"
)

// The signatures of the Bolt messages that a Stub distinguishes or sends.
const (
	signatureBegin    = 0x11
	signatureRun      = 0x10
	signatureCommit   = 0x12
	signatureRollback = 0x13
	signatureReset    = 0x0f
	signatureIgnored  = 0x7e
	signatureRoute    = 0x66
	signatureSuccess  = 0x70
	signatureFailure  = 0x7f
)

// StubOptions configure a Stub.
type StubOptions struct {
	// Leader and Follower are the addresses in the routing table of Database. Any other database, including
	// the user's home database, does not exist.
	Database, Leader, Follower string
	// OnBegin, if set, receives each encoded message that begins a transaction: BEGIN, or an auto-commit RUN.
	// It returns the status code of a failure, or "". It may block.
	OnBegin func(message []byte) string
}

// Stub is a Bolt 5.4 server on the loopback address that stands in for a cluster's router or for a failing
// member. It accepts any credentials, and each query returns no rows.
type Stub struct {
	Address string // host and port
	options StubOptions

	mu       sync.Mutex
	received []byte
}

// StartStub starts a Stub that listens until tb ends.
func StartStub(tb testing.TB, o StubOptions) *Stub {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testutil.RequireNoError(tb, err)
	tb.Cleanup(func() { listener.Close() })
	s := &Stub{Address: listener.Addr().String(), options: o}
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serveConnection(connection)
		}
	}()
	return s
}

// HasReceived reports whether any message so far contains text.
func (s *Stub) HasReceived(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return bytes.Contains(s.received, []byte(text))
}

func (s *Stub) serveConnection(connection net.Conn) {
	defer connection.Close()
	reader := bufio.NewReader(connection)
	var state connectionState
	const handshakeLength = 20
	_, err := reader.Discard(handshakeLength)
	for response := []byte{0, 0, 4, 5}; err == nil; {
		if _, err = connection.Write(response); err != nil {
			return
		}
		var message []byte
		if message, err = readMessage(reader); err == nil {
			body := s.handleMessage(&state, message)
			response = append(append(binary.BigEndian.AppendUint16(nil, uint16(len(body))), body...), 0, 0)
		}
	}
}

// readMessage joins the chunks of one message.
func readMessage(reader io.Reader) (message []byte, err error) {
	for {
		var length uint16
		if err := binary.Read(reader, binary.BigEndian, &length); err != nil || length == 0 && len(message) > 1 {
			return message, err
		}
		chunk := make([]byte, length)
		if _, err := io.ReadFull(reader, chunk); err != nil {
			return nil, err
		}
		message = append(message, chunk...)
	}
}

// connectionState is the Bolt state of one connection.
type connectionState struct{ isInTransaction, hasFailed bool }

func (s *Stub) handleMessage(state *connectionState, message []byte) []byte {
	s.mu.Lock()
	s.received = append(s.received, message...)
	s.mu.Unlock()
	if state.hasFailed && message[1] != signatureReset {
		return []byte{0xb0, signatureIgnored}
	}
	metadata, failureCode := packMap(), ""
	switch o := s.options; message[1] {
	case signatureRun:
		metadata = packMap("fields", packList())
		if o.OnBegin != nil && !state.isInTransaction {
			failureCode = o.OnBegin(message)
		}
	case signatureCommit, signatureRollback, signatureReset:
		*state = connectionState{}
	case signatureBegin:
		state.isInTransaction = true
		if o.OnBegin != nil {
			failureCode = o.OnBegin(message)
		}
	case signatureRoute:
		if o.Database == "" || !bytes.HasSuffix(message, []byte(o.Database)) {
			failureCode = "Neo.ClientError.Database.DatabaseNotFound"
		}
		packRole := func(role, address string) string {
			return packMap("role", packString(role), "addresses", packList(packString(address)))
		}
		const ttlSeconds = "\x7f"
		metadata = packMap("rt", packMap("ttl", ttlSeconds, "db", packString(o.Database),
			"servers", packList(packRole("ROUTE", s.Address), packRole("WRITE", o.Leader), packRole("READ", o.Follower))))
	}
	if failureCode != "" {
		state.hasFailed = true
		return append([]byte{0xb1, signatureFailure}, packMap("code", packString(failureCode), "message", packString("stub failure"))...)
	}
	return append([]byte{0xb1, signatureSuccess}, metadata...)
}

// packString encodes up to 255 bytes in PackStream.
func packString(text string) string { return string([]byte{0xd0, byte(len(text))}) + text }

// packList encodes up to 15 packed items.
func packList(items ...string) string {
	return string([]byte{0x90 + byte(len(items))}) + strings.Join(items, "")
}

// packMap encodes up to 15 pairs of a key and its packed value.
func packMap(pairs ...string) string {
	packed := []byte{0xa0 + byte(len(pairs)/2)}
	for pair := range slices.Chunk(pairs, 2) {
		packed = append(packed, packString(pair[0])+pair[1]...)
	}
	return string(packed)
}
