package indexer

import (
	"context"
	"strings"

	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

type searched struct{ *store.Store }

func (s searched) Instances(ctx context.Context, prefix string) ([]terms.Felt, error) {
	for paging := (model.Paging{Limit: model.MaxLimit}); ; {
		page, err := s.Matches(ctx, model.MatchFilter{}, paging)
		for _, match := range page.Items {
			if strings.HasPrefix(match.Instance.String(), prefix) {
				return []terms.Felt{match.Instance}, nil
			}
		}
		if err != nil || page.Next == nil {
			return nil, err
		}
		paging.Cursor = *page.Next
	}
}
