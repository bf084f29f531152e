// Package storetest has a store for tests.
package storetest

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
)

// Memory is a store in memory. The zero value is empty.
type Memory struct {
	// Change, if set, is given each write to make or to fail.
	Change func(write func() error) error

	mu      sync.Mutex
	objects map[string][]byte
	written int
}

// Objects returns the content by stack/name.
func (m *Memory) Objects() map[string][]byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.objects)
}

// Written returns how many bytes have been written.
func (m *Memory) Written() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.written
}

func (m *Memory) change(write func() error) error {
	locked := func() error {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.objects == nil {
			m.objects = map[string][]byte{}
		}
		return write()
	}
	if m.Change != nil {
		return m.Change(locked)
	}
	return locked()
}

// Where returns stack/name.
func (m *Memory) Where(stack, name string) string { return stack + "/" + name }

// Get returns an object.
func (m *Memory) Get(_ context.Context, stack, name string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	data, ok := m.objects[m.Where(stack, name)]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return slices.Clone(data), nil
}

// Put writes an object.
func (m *Memory) Put(_ context.Context, stack, name string, data []byte) error {
	return m.change(func() error {
		m.objects[m.Where(stack, name)], m.written = data, m.written+len(data)
		return nil
	})
}

// Create writes an object that does not exist.
func (m *Memory) Create(_ context.Context, stack, name string, data []byte) error {
	return m.change(func() error {
		if _, ok := m.objects[m.Where(stack, name)]; ok {
			return fs.ErrExist
		}
		m.objects[m.Where(stack, name)] = data
		return nil
	})
}

// Delete removes an object.
func (m *Memory) Delete(_ context.Context, stack, name string) error {
	return m.change(func() error {
		delete(m.objects, m.Where(stack, name))
		return nil
	})
}

// Stacks names a stack once for each of its objects.
func (m *Memory) Stacks(context.Context) (stacks []string, _ error) {
	for key := range m.Objects() {
		stacks = append(stacks, path.Dir(key))
	}
	return stacks, nil
}
