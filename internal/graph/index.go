package graph

import "sync"

// ID is a node's number in one Index. Numbers are dense and start at 0.
type ID uint32

// Index numbers nodes. It only grows, so an ID keeps its meaning. It is safe for concurrent use,
// and its zero value is empty.
type Index struct {
	mu    sync.RWMutex
	ids   map[Node]ID
	nodes []Node
}

// Reserve preallocates capacity nodes if the Index is empty.
func (x *Index) Reserve(capacity int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.nodes) == 0 {
		x.ids, x.nodes = make(map[Node]ID, capacity), make([]Node, 0, capacity)
	}
}

// Intern returns the node's ID, assigning the next one if it has none.
func (x *Index) Intern(node Node) ID {
	x.mu.Lock()
	defer x.mu.Unlock()
	id, known := x.ids[node]
	if !known {
		if x.ids == nil {
			x.ids = map[Node]ID{}
		}
		id = ID(len(x.nodes))
		x.ids[node] = id
		x.nodes = append(x.nodes, node)
	}
	return id
}

// Lookup returns the node's ID, if it has one.
func (x *Index) Lookup(node Node) (ID, bool) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	id, known := x.ids[node]
	return id, known
}

// Node returns the node with the given ID.
func (x *Index) Node(id ID) Node { return x.Nodes()[id] }

// Nodes returns the nodes numbered so far, by ID. The slice is shared: do not change it.
func (x *Index) Nodes() []Node {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.nodes[:len(x.nodes):len(x.nodes)]
}
