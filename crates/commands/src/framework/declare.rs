//! How a command is declared: its path, access, scope and typed options in one place.

use futures_util::future::BoxFuture;
use tabane_domain::Phrase;

use super::context::{Cx, Outcome};
use crate::{Spec, Surface, Values};

pub(crate) struct Command {
    pub spec: Spec,
    pub run: for<'a> fn(&'a Cx<'a>, Values) -> BoxFuture<'a, Outcome>,
}

/// Written by [`command!`].
pub(crate) trait Declared: Sized {
    fn spec() -> Spec;

    /// The values have been checked against the spec.
    fn read(values: Values) -> Result<Self, Phrase>;
}

/// Access and bounds are checked before `run` starts.
pub(crate) trait Run: Declared + Send + 'static {
    fn run(self, cx: &Cx<'_>) -> impl Future<Output = Outcome> + Send;

    fn command() -> Command {
        Command {
            spec: Self::spec(),
            run: |cx, values| Box::pin(async move { Self::read(values)?.run(cx).await }),
        }
    }
}

impl Command {
    /// For a handler that serves several paths, and reads which from [`Cx::last_word`].
    pub fn named(mut self, last_word: &str) -> Self {
        self.spec.path = format!("{} {last_word}", self.spec.path).leak();
        self
    }

    pub fn on(mut self, surface: Surface) -> Self {
        self.spec.surface = surface;
        self
    }
}

/// An option is required unless its type is an `Option`. Its help is the attribute of its name on
/// `command-the-path` in the locale files, or failing that on `option`.
///
/// ```text
/// command! {
///     "memory server add", Manager, Local, AddMemory {
///         text: Option<String> = text(2000),
///         only_here: Option<bool> = flag(),
///     }
/// }
/// ```
macro_rules! command {
    ($($path:literal, $access:ident, $scope:ident, $name:ident { $($option:ident: $type:ty = $kind:expr),* $(,)? })+) => {$(
        struct $name {
            $($option: $type),*
        }

        impl $crate::framework::declare::Declared for $name {
            fn spec() -> $crate::Spec {
                $crate::Spec {
                    path: $path,
                    access: $crate::Access::$access,
                    scope: $crate::Scope::$scope,
                    surface: $crate::Surface::Slash,
                    options: vec![$($crate::OptionSpec {
                        name: stringify!($option),
                        required: <$type as $crate::framework::options::FromValue>::REQUIRED,
                        kind: $kind,
                    }),*],
                }
            }

            #[allow(unused_mut, unused_variables, reason = "some commands have no options")]
            fn read(mut values: $crate::Values) -> std::result::Result<Self, tabane_domain::Phrase> {
                Ok(Self {
                    $($option: $crate::framework::options::take(&mut values, stringify!($option))?),*
                })
            }
        }
    )+};
}
pub(crate) use command;
