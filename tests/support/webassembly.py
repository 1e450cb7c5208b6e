"""Run WebAssembly in Wasmtime."""

from importlib import import_module

from . import tools


def wasmtime():
    try:
        return import_module("wasmtime")
    except ImportError:
        return tools.missing("wasmtime")


def load(path, simd=True):
    """A store and a module. Without `simd`, a module that has a vector instruction is rejected."""
    config = wasmtime().Config()
    config.wasm_simd = config.wasm_relaxed_simd = config.wasm_relaxed_simd_deterministic = simd
    config.parallel_compilation = False
    engine = wasmtime().Engine(config)
    return wasmtime().Store(engine), wasmtime().Module.from_file(engine, str(path))


def printed(path, *arguments):
    """What a WASI program prints, on an engine that has no SIMD."""
    store, module = load(path, simd=False)
    linker, system = wasmtime().Linker(store.engine), wasmtime().WasiConfig()
    system.argv, system.stdout_file = [path.name, *arguments], f"{path}.out"
    store.set_wasi(system)
    linker.define_wasi()
    linker.instantiate(store, module).exports(store)["_start"](store)
    return path.with_name(f"{path.name}.out").read_text()
