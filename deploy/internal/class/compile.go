package class

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/NethermindEth/starknet.go/contracts"
	"github.com/NethermindEth/starknet.go/hash"

	"github.com/tickproof/tickproof/internal/felts"
)

const (
	cairoCompiler  = "starknet-compile"
	sierraCompiler = "starknet-sierra-compile"
	maxBytecode    = "81920" // Starknet's limit, in felts
)

// FindTools returns an error that says what to install, unless both compilers are on PATH.
func FindTools() error {
	for _, tool := range []string{cairoCompiler, sierraCompiler} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("%s is not on PATH; unpack the archive for your system from "+
				"https://github.com/starkware-libs/cairo/releases/tag/v2.16.0, which has %s and %s, and add its cairo/bin folder to PATH",
				tool, cairoCompiler, sierraCompiler)
		}
	}
	return nil
}

// Compile runs the compilers. They refuse a libfunc that is not audited, and a class too large for Starknet.
func (s Source) Compile(ctx context.Context) (_ *Class, err error) {
	if err := FindTools(); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "tickproof-cairo")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	project := s.dir
	if project == "" {
		project = scratch
		if err := s.writeTo(project); err != nil {
			return nil, err
		}
	}
	var sierra contracts.ContractClass
	var casm contracts.CasmClass
	sierraFile, casmFile := filepath.Join(scratch, "sierra.json"), filepath.Join(scratch, "casm.json")
	args := []string{project}
	if s.Contract != "" {
		args = append(args, "--contract-path", s.Contract)
	}
	if err := run(ctx, &sierra, sierraFile, cairoCompiler, args...); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	if err := run(ctx, &casm, casmFile, sierraCompiler, "--max-bytecode-size", maxBytecode, sierraFile); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	return s.class(&sierra, &casm)
}

func (s Source) writeTo(dir string) error {
	for name, text := range s.Files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// run has a compiler write a JSON file, and reads that into result.
func run(ctx context.Context, result any, file, tool string, args ...string) error {
	if said, err := exec.CommandContext(ctx, tool, append(args, file)...).CombinedOutput(); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("%s: %w\n%s", tool, err, bytes.TrimSpace(said))
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, result)
}

func (s Source) class(sierra *contracts.ContractClass, casm *contracts.CasmClass) (*Class, error) {
	blake, blakeErr := hash.CompiledClassHashV2(casm)
	poseidon, poseidonErr := hash.CompiledClassHash(casm)
	program, err := json.Marshal(sierra)
	if err := errors.Join(blakeErr, poseidonErr, err); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	return &Class{
		Name: s.Name, Source: s.Digest(), sierra: program,
		Hash: felts.FromJuno(hash.ClassHash(sierra)), CompiledBlake: felts.FromJuno(blake), CompiledPoseidon: felts.FromJuno(poseidon),
	}, nil
}
