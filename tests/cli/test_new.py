def run_pytest(python, folder):
    plugins = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": "proofbook.pytest_plugin"}
    return python("-m", "pytest", "-v", cwd=folder, env=plugins).communicate()[0]


def test_a_new_workbook_passes_as_it_is(cli, tmp_path):
    folder = tmp_path / "Zoë's paper {2}"
    assert cli("new", folder).status == 0
    done = cli("audit", folder, "--out", tmp_path / "out")
    assert done.status == 0 and "2 hold. The audit finds 1 slip." in " ".join(done.out.split())


def test_a_folder_in_use_is_left_alone(cli, tmp_path):
    (tmp_path / "__init__.py").write_text("mine")
    assert cli("new", tmp_path).status == 2
    assert (tmp_path / "__init__.py").read_text() == "mine"


def test_pytest_collects_each_result(cli, python, tmp_path):
    cli("new", tmp_path / "paper")
    with (tmp_path / "paper" / "__init__.py").open("a") as source:
        source.write('book.claim("slip", x**2 > 0)\n')
        source.write("from proofbook import zeta\n")
        source.write('book.claim("later", zeta(x + 2) < 1 + 1 / x, given=[x > 0], open="not yet")\n')
    output = run_pytest(python, tmp_path)
    for line in ("::tail PASSED", "::log-bound PASSED", "::slip FAILED", "slip: refuted", "::later XFAIL"):
        assert line in output, output
