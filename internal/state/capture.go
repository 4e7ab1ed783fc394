package state

import (
	"cmp"
	"slices"
)

// Capture makes im a copy of the store. All the values of a type go into one array,
// so that the memory fits again however the entities have moved between tables.
// It panics, naming the field, if the store holds something that cannot be copied.
func (c *Copier) Capture(im *Image) {
	if err := c.captureStore(im); err != nil {
		panic("fulcrum: " + err.Error())
	}
}

func (c *Copier) captureStore(im *Image) (err error) {
	defer catch(&err)
	defer c.Forget()
	c.Catalogue.Store.View(im)
	c.Begin(im)
	c.reserve(im)
	c.captureEditions(im)
	for i := range im.Columns {
		if column := &im.Columns[i]; column.Edition == 0 {
			c.capture(im, &column.List)
		}
	}
	for i := range im.Channels {
		c.capture(im, &im.Channels[i].Unread)
		c.capture(im, &im.Channels[i].Held)
	}
	// Each resource has the first place in its array, so that it finds the memory that it owned last time.
	for i, l := range im.Resources {
		im.Resources[i].Data = im.pools[l.Plan.id].Data
		c.Value(l.Plan, im.Resources[i].Data, l.Data)
	}
	c.Finish()
	im.pins = c.survey.pins()
	return nil
}

// captureEditions copies the columns that have an edition, but skips those that the image holds already at the same place.
// They are laid out oldest first, so that a column which has not changed keeps its place when newer ones do change.
func (c *Copier) captureEditions(im *Image) {
	for i := range im.Columns {
		if column := &im.Columns[i]; column.Edition != 0 && column.Plan.bulk {
			c.editions = append(c.editions, column)
		} else {
			column.Edition = 0
		}
	}
	slices.SortFunc(c.editions, func(a, b *Column) int { return cmp.Compare(a.Edition, b.Edition) })
	held := im.held
	for _, column := range c.editions {
		for len(held) > 0 && held[0].Edition < column.Edition {
			held = held[1:]
		}
		to := c.room(im, column.List)
		if len(held) > 0 && held[0].Edition == column.Edition && held[0].List == to {
			c.survey.rootGoes(to.Data, column.Data)
		} else {
			c.List(to.Data, column.List)
		}
		column.List = to
	}
	im.held = im.held[:0]
	for _, column := range c.editions {
		im.held = append(im.held, *column)
	}
	c.editions = emptied(c.editions)
}

func (c *Copier) capture(im *Image, l *List) {
	if l.Len > 0 {
		to := c.room(im, *l)
		c.List(to.Data, *l)
		*l = to
	}
}

// room allocates space for some values, working back from the end of their type's array.
func (c *Copier) room(im *Image, l List) List {
	c.needs[l.Plan.id] -= l.Len
	return List{l.Plan, im.pools[l.Plan.id].at(c.needs[l.Plan.id]), l.Len}
}

// reserve counts the values of each type, and makes room for them.
func (c *Copier) reserve(im *Image) {
	clear(c.needs)
	count := func(l *List) {
		id := l.Plan.id
		for len(c.needs) <= id {
			c.needs = append(c.needs, 0)
		}
		for len(im.pools) <= id {
			im.pools = append(im.pools, List{})
		}
		c.needs[id] += l.Len
		if im.pools[id].Plan != l.Plan {
			im.pools[id] = List{Plan: l.Plan}
		}
	}
	im.eachList(count)
	for i := range im.Resources {
		count(&im.Resources[i])
	}
	for id, n := range c.needs {
		if n == 0 {
			continue
		}
		if pool := &im.pools[id]; n > pool.Len {
			*pool = pool.Plan.list(roomFor(n, pool.Len))
		}
		c.needs[id] = im.pools[id].Len
	}
}
