package neo4j

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"net"
	"strings"
	"testing"
	"time"

	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/store"
	"ripple/internal/store/storetest"
)

func generateCertificateFiles(t *testing.T) map[string][]byte {
	key := testutil.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	template.Subject.CommonName = "127.0.0.1"
	certificate := testutil.Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)
	return map[string][]byte{
		"certificates/bolt/public.crt":  pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		"certificates/bolt/private.key": pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testutil.Must(x509.MarshalPKCS8PrivateKey(key))(t)}),
	}
}

// TestStore_PrivateServerWithTLS runs on a server of its own, with a password and TLS.
func TestStore_PrivateServerWithTLS(t *testing.T) {
	const password, wrong = "correct-horse", "wrong-horse"
	server := neo4jdev.StartPrivate(t, neo4jdev.Options{Password: password, Files: generateCertificateFiles(t), Settings: map[string]string{
		"server.bolt.tls_level": "OPTIONAL", "dbms.ssl.policy.bolt.enabled": "true", "dbms.ssl.policy.bolt.client_auth": "NONE",
	}})
	routed := Options{URL: "neo4j+ssc://" + server.Address, Password: password, Database: "neo4j"}
	s := openStore(t, routed)
	testutil.Must(s.runUpdate(t.Context(), "CREATE (:Node {system: 'shop', generation: 'theirs', id: 0})-[:DEPENDS_ON]->(:Revision {state: 'retired'})", nil))(t)
	if heads := testutil.Must(s.ListHeads(t.Context()))(t); len(heads) != 0 {
		t.Fatalf("a database without Ripple's schema has the systems %v", heads)
	}
	h := storetest.RandomHistory(1, 2, 0, 0)

	t.Run("routing, TLS and a password", func(t *testing.T) {
		head := storetest.Append(t, s, storetest.Publish(t, s), h.Batches...)
		requireMatchesHistory(t, openStore(t, Options{URL: "bolt://neo4j:" + password + "@" + server.Address, User: "other", Password: wrong}), h, head)
	})
	t.Run("only its own labels", func(t *testing.T) {
		remaining := testutil.Must(s.runQuery(t.Context(), "MATCH (n) WITH n ORDER BY labels(n) RETURN collect(labels(n)[0]), COUNT { ()-->() }", nil))(t)[0]
		if actual := fmt.Sprint(remaining); actual != "[[Node Revision RippleStore] 1]" {
			t.Errorf("after the system was deleted the database contains %s", actual)
		}
		foreign := testutil.Must(s.runQuery(t.Context(), `CALL db.labels() YIELD label WHERE NOT label STARTS WITH 'Ripple' RETURN label
			UNION CALL db.relationshipTypes() YIELD relationshipType AS label WHERE NOT label STARTS WITH 'RIPPLE_' RETURN label`, nil))(t)
		if len(foreign) != 3 {
			t.Errorf("the names without Ripple's prefix are %v", foreign)
		}
	})
	t.Run("connection errors", func(t *testing.T) {
		for expected, o := range map[string]Options{
			"rejected the user or password": {URL: "neo4j://neo4j:" + wrong + "@" + server.Address},
			"certificate":                   {URL: "bolt+s://" + server.Address, Password: password},
			"DatabaseNotFound":              {URL: routed.URL, Password: password, Database: "other"},
		} {
			if _, err := openStore(t, o).ListHeads(t.Context()); err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), "horse") {
				t.Errorf("got %v, expected %q and no password", err, expected)
			}
		}
	})
	t.Run("unavailable while down, then reconnects", func(t *testing.T) {
		head := storetest.Append(t, s, storetest.Publish(t, s), h.Batches...)
		testutil.RequireNoError(t, server.Kill())
		_, readErr := s.ListHeads(t.Context())
		_, writeErr := s.Append(t.Context(), head, store.Batch{})
		if !errors.Is(readErr, store.ErrUnavailable) || !errors.Is(writeErr, store.ErrUnavailable) {
			t.Errorf("read error %v and write error %v, expected ErrUnavailable", readErr, writeErr)
		}
		testutil.RequireNoError(t, server.Restart())
		requireMatchesHistory(t, s, h, head)
	})
	t.Run("publishing raises an older format", func(t *testing.T) {
		testutil.Must(s.runUpdate(t.Context(), "MATCH (store:RippleStore) SET store.format = 1", nil))(t)
		before := testutil.Must(s.Format(t.Context()))(t)
		storetest.Publish(t, s)
		if after := testutil.Must(s.Format(t.Context()))(t); before != 1 || after != store.Format {
			t.Errorf("the format went from %d to %d, expected 1 to %d", before, after, store.Format)
		}
	})
	t.Run("a newer format", func(t *testing.T) {
		testutil.Must(s.runUpdate(t.Context(), "MATCH (store:RippleStore) SET store.format = $format", params{"format": store.Format + 1}))(t)
		_, readErr := s.ListHeads(t.Context())
		_, writeErr := s.Create(t.Context(), "shop", store.Derivation)
		if !errors.Is(readErr, store.ErrNewerFormat) || !errors.Is(writeErr, store.ErrNewerFormat) {
			t.Errorf("read error %v and write error %v, expected ErrNewerFormat", readErr, writeErr)
		}
	})
}

func TestListHeads_UnresponsiveServer(t *testing.T) {
	listener := testutil.Must(net.Listen("tcp", "127.0.0.1:0"))(t) // it never accepts
	defer listener.Close()
	if _, err := openStore(t, Options{URL: "bolt://" + listener.Addr().String()}).ListHeads(t.Context()); !errors.Is(err, store.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}
