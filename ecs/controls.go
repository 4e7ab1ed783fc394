package ecs

import (
	"reflect"

	"github.com/fulcrum/fulcrum/internal/hosting"
)

// controls is the store as its host sees it. Package hosting documents the methods.
type controls struct{ *Store }

// Loans implements [hosting.Store].
func (s controls) Loans(component reflect.Type) *hosting.Loans {
	k := s.component(component)
	if k.lent == nil {
		k.lent = new(hosting.Loans)
		s.lent = append(s.lent, k.lent)
	}
	return k.lent
}
