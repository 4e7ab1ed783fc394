package state

import (
	"iter"
	"reflect"
)

// Components yields each entity of an image that has a T, with its T.
func Components[T any](im *Image) iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		for _, t := range im.Tables {
			for _, c := range Of(im.Columns, t.Columns) {
				if c.Plan.Type != reflect.TypeFor[T]() {
					continue
				}
				for row, entity := range Of(im.Entities, t.Entities) {
					if !yield(entity, (*T)(c.at(row))) {
						return
					}
				}
			}
		}
	}
}
