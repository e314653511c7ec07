//! Finds the files of a folder that may hold a part of a topology.

use hoplab::formats::kubernetes::EXTENSIONS;
use std::fs;
use std::path::{Path, PathBuf};

/// The extension of files that are found only to be named as passed over.
pub const TEXT_FORM: &str = "hoplab";

/// The most files and folders that are looked at.
const MAX_ENTRIES: usize = 100_000;

/// At any depth, in the order of their paths. What is hidden is passed over, and so are links to
/// folders, which may lead in a circle.
pub fn files(root: &Path) -> Result<Vec<PathBuf>, String> {
    let (mut files, mut folders) = (Vec::new(), vec![root.to_path_buf()]);
    let mut seen = 0;
    while let Some(folder) = folders.pop() {
        let blame = |error| format!("{}: {error}", folder.display());
        for entry in fs::read_dir(&folder).map_err(blame)? {
            let entry = entry.map_err(blame)?;
            seen += 1;
            if seen > MAX_ENTRIES {
                return Err(format!("{}: it has over {MAX_ENTRIES} files", root.display()));
            }
            let (name, path) = (entry.file_name(), entry.path());
            if name.as_encoded_bytes().starts_with(b".") || name == "node_modules" {
                continue;
            }
            if entry.file_type().map_err(blame)?.is_dir() {
                folders.push(path);
            } else if (has_extension(&path, &EXTENSIONS) || has_extension(&path, &[TEXT_FORM]))
                && path.is_file()
            {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// In any case of letters.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
