package dynamics

import "github.com/fulcrum/fulcrum/internal/broadphase"

// The trees know roughly what each body is, so that a crowd of bodies that cannot
// meet, such as sensors or debris, does not search itself. [Scene.mayPair] has the last word.

// A body has one of these tags, and above them one for each of its layers.
const (
	dynamicTag broadphase.Tags = 1 << iota
	jammedTag                  // dynamic, and in a jam
	firmTag                    // solid, and not dynamic
	sensorTag
	roleTags = iota
)

// layerTags returns the tags of some layers. The last few, for which there is no room, share the last tag.
func layerTags(layers uint32) broadphase.Tags {
	return broadphase.Tags(layers<<roleTags | min(layers>>(32-roleTags), 1)<<31)
}

// putIn enters a body's box in a set.
func (b Body) putIn(set *broadphase.Set, slot Slot) {
	role := firmTag
	if b.Sensor {
		role = sensorTag
	} else if b.Kind == Dynamic && b.jammed && !b.Asleep {
		role = jammedTag
	} else if b.Kind == Dynamic {
		role = dynamicTag
	}
	set.PutTagged(slot, b.box, role|layerTags(b.Layers.Member))
}

// partners returns a filter that passes all that a body may pair with.
func (b Body) partners() broadphase.Filter {
	roles := dynamicTag | jammedTag | sensorTag
	if b.Sensor {
		roles = dynamicTag | jammedTag | firmTag
	} else if b.Kind == Dynamic {
		roles |= firmTag
	}
	return broadphase.Filter{OneOf: roles, AndOneOf: layerTags(b.Layers.Mask)}
}
