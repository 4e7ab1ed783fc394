// Package state copies, hashes, compares and saves all that a store holds. It knows
// types only by reflection, so a new component or field needs no code here.
//
//	say how types are treated   Catalogue: Name, Define, Migrate, Immutable, Handle, Form, HashWith
//	describe a whole store      Image, which package ecs fills in and takes back as a Store
//	copy it                     Copier, after a survey of what shares memory
//	skip what has not changed   Edition, Journal
//	hash it                     Hasher
//	compare two                 Diff
//	write and read it           Encode, Decode; docs/saving.md gives the format
//
// # Tags
//
// A field's `state` tag holds any of these, with commas between:
//
//	scratch    not copied, hashed or saved
//	shared     copied as by assignment; not hashed or saved
//	unhashed   copied and saved, but not hashed
//	owned      nothing else refers to the memory beneath it, so a copy may reuse that
//	inner      a pointer whose target is loaded only if its layout has not changed, and is otherwise nil
//	journaled  an owned slice whose writes a [Journal] beside it knows of; likewise partlyJournaled
//	name=Old   its name in saved files
//
// On a field named _, scratch, shared and unhashed apply to the whole struct.
package state
