//! Whether someone sits at a desktop, and opening a link there.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Stdio;

use tokio::process::Command;

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

pub fn is_at_hand() -> bool {
    let has_screen = cfg!(any(windows, target_os = "macos"))
        || variable("DISPLAY").or(variable("WAYLAND_DISPLAY")).is_some();
    let is_person_here = io::stdin().is_terminal() && variable("SSH_CONNECTION").is_none();
    variable("BROWSER").is_some() && !has_piped_input() || has_screen && is_person_here
}

/// Piped input is a script's answers for the terminal's wizard. `/dev/null` is none.
fn has_piped_input() -> bool {
    #[cfg(unix)]
    if let Ok(input) = std::fs::metadata("/dev/stdin") {
        return !std::os::unix::fs::FileTypeExt::is_char_device(&input.file_type());
    }
    !io::stdin().is_terminal()
}

/// Starts the first browser that can be started, and tells whether there was one.
pub fn open(link: &str) -> bool {
    let system = match env::consts::OS {
        "windows" => "rundll32 url.dll,FileProtocolHandler",
        "macos" => "open",
        _ => "xdg-open",
    };
    let listed = variable("BROWSER").unwrap_or_else(|| system.into());
    env::split_paths(&listed).filter_map(|browser| command(&browser, link)).any(|mut command| {
        // Ctrl-C is meant for the bot, and must not close the browser.
        #[cfg(unix)]
        command.process_group(0);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().is_ok()
    })
}

/// An entry of `BROWSER` is a program, or a command line in which `%s` may stand for the link.
fn command(browser: &Path, link: &str) -> Option<Command> {
    let line = browser.to_str()?;
    let words = if browser.is_file() { vec![line] } else { line.split_whitespace().collect() };
    let (program, arguments) = words.split_first()?;
    let mut command = Command::new(program);
    command.args(arguments.iter().map(|word| word.replace("%s", link)));
    command.args((!line.contains("%s")).then_some(link));
    Some(command)
}
