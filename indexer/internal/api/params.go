package api

import (
	"errors"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// The groups of parameters below are exported, as huma fills in only those.

// Paged picks a page of a list.
type Paged struct {
	Cursor text `query:"cursor" doc:"The previous page's next."`
	Limit  int  `query:"limit" minimum:"1" maximum:"500" default:"50" doc:"The most items on the page."`
}

func (p Paged) paging() model.Paging { return model.Paging{Cursor: p.Cursor.string, Limit: p.Limit} }

// OfGame narrows an answer to one game.
type OfGame struct {
	Game filter `query:"game" doc:"Only the game at this address."`
}

// InMatch names a match.
type InMatch struct {
	Instance terms.Felt `path:"instance" doc:"The match's instance id."`
}

// InRound names a round.
type InRound struct {
	InMatch
	Round int `path:"round" minimum:"0" maximum:"63"`
}

// A filter is a felt that is not zero, which would pick everything.
type filter struct{ terms.Felt }

func (f *filter) UnmarshalText(digits []byte) error {
	if err := f.Felt.UnmarshalText(digits); err != nil || !f.IsZero() {
		return err
	}
	return errors.New("nothing has the id 0; leave the parameter out to pick all")
}

// A text is a string that every database can compare.
type text struct{ string }

func (t *text) UnmarshalText(value []byte) error {
	if t.string = string(value); !utf8.Valid(value) || strings.ContainsRune(t.string, 0) {
		return errors.New("want UTF-8 with no NUL")
	}
	return nil
}

// An optional is a number that tells 0 from absent.
type optional[N ~int | ~int32 | ~int64] struct {
	value N
	set   bool
}

func (o *optional[N]) Receiver() reflect.Value    { return reflect.ValueOf(&o.value).Elem() }
func (o *optional[N]) OnParamSet(set bool, _ any) { o.set = set }

func (optional[N]) Schema(r huma.Registry) *huma.Schema {
	return huma.SchemaFromType(r, reflect.TypeFor[N]())
}

func (o optional[N]) pointer() *N {
	if !o.set {
		return nil
	}
	return &o.value
}
