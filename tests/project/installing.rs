//! What `cargo install` needs of the repository.

use crate::root;

/// With a second one, `cargo install --git` refuses until it is told which is meant.
#[test]
fn no_folder_that_cargo_searches_holds_another_package() {
    let folders = std::fs::read_dir(root()).unwrap().map(|entry| entry.unwrap());
    let searched = folders.filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
    let packages: Vec<_> = searched.filter(|it| it.path().join("Cargo.toml").exists()).collect();
    assert!(packages.is_empty(), "{packages:?}");
}
