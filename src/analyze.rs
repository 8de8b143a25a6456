//! The static stages for one file, in order: syntax, types, mutants, features.

use rayon::prelude::*;

use crate::features::{self, FeatureTable, Locus, Member};
use crate::java::{Declarations, FileTypes, Libraries, SourceFile, SyntaxError, Tree, TypeIndex};
use crate::mutate::{self, Config, Dropped, Generated, Method, Minor, Mutant};

/// Counted before filters and over all built-in operators, so that no option decides whether a file is analysed.
/// A method this large would not fit the 64 KB that the JVM allows for its code.
const MAX_MUTANTS_PER_METHOD: usize = 200_000;

/// Finds and describes the mutants of any file in a set that can refer to each other.
pub struct Analyzer {
    index: TypeIndex,
    /// The same files with their libraries, if they have any.
    linked: Option<TypeIndex>,
    unparsable: Vec<(usize, SyntaxError)>,
}

/// The mutants of one file. `features` and `loci` have one entry for each, in the same order.
#[derive(Clone, Debug)]
pub struct FileAnalysis {
    /// The mutants, in source order.
    pub mutants: Vec<Mutant>,
    /// How many more there would be without each filter.
    pub dropped: Dropped,
    /// What the models know about each mutant.
    pub features: FeatureTable,
    /// Where each mutant is.
    pub loci: Vec<Locus>,
    /// The methods and fields that have mutants.
    pub(crate) members: Vec<Member>,
    /// For each mutant, the position of its member.
    pub(crate) member_of: Vec<u32>,
    /// For each mutant, why few would write a test for it.
    pub(crate) minor: Vec<Option<Minor>>,
}

impl FileAnalysis {
    /// The member that holds the mutant at position `row`.
    pub(crate) fn member(&self, row: usize) -> &Member {
        &self.members[self.member_of[row] as usize]
    }
}

impl Analyzer {
    /// Indexes the types that `sources` declare, in parallel.
    ///
    /// The trees are not kept: parsing again costs less than holding those of a large project.
    pub fn new(sources: &[SourceFile]) -> Self {
        Self::with_libraries(sources, &Libraries::default())
    }

    /// Like [`Self::new`]. It finds every mutant that that finds, and those that need the types of `libraries`.
    pub(crate) fn with_libraries(sources: &[SourceFile], libraries: &Libraries) -> Self {
        let declare = |source| Tree::parse(source).map(|tree| Declarations::of(tree.root(source)));
        let results: Vec<_> = sources.par_iter().map(declare).collect();
        let (mut declarations, mut unparsable) = (Vec::new(), Vec::new());
        for (position, result) in results.into_iter().enumerate() {
            match result {
                Ok(declared) => declarations.push(declared),
                Err(error) => unparsable.push((position, error)),
            }
        }
        let linked = (!libraries.is_empty()).then(|| TypeIndex::with_libraries(&declarations, libraries.clone()));
        Self { index: TypeIndex::new(declarations), linked, unparsable }
    }

    /// The files that could not be parsed, by their position in the sources given to [`Self::new`].
    pub fn unparsable(&self) -> &[(usize, SyntaxError)] {
        &self.unparsable
    }

    /// The types that the sources declare.
    pub(crate) fn types(&self) -> &TypeIndex {
        &self.index
    }

    /// Analyses one of the indexed files, or an edited version of one. `module` goes into the mutants' ids.
    ///
    /// Fails if the file cannot be parsed, or has a method with far more mutants than any real one.
    pub fn analyze(&self, source: &SourceFile, module: &str, config: &Config) -> Result<FileAnalysis, SyntaxError> {
        let tree = Tree::parse(source)?;
        let root = tree.root(source);
        let plain = FileTypes::new(&self.index, root);
        let linked = self.linked.as_ref().map(|index| FileTypes::new(index, root));
        let generate = |config| {
            let mut generated = mutate::generate_if(root, &plain, module, config, within_limit)?;
            linked.iter().for_each(|types| generated.add(mutate::generate(root, types, module, config)));
            Ok(generated)
        };
        let Generated { mutants, dropped } = generate(config)?;
        // Neighbours are always counted over the default mutants, so that options do not shift any feature.
        let default = Config::default();
        let reference = (*config != default).then(|| generate(&default)).transpose()?.map(|it| it.mutants);
        let types = linked.as_ref().unwrap_or(&plain);
        let (features, loci) = features::extract(root, types, &mutants, reference.as_ref().unwrap_or(&mutants));
        let ((members, member_of), minor) = (Member::of_each(root, &mutants), Minor::of_each(root, &mutants));
        Ok(FileAnalysis { mutants, dropped, features, loci, members, member_of, minor })
    }
}

fn within_limit(member: &Method, mutants: usize) -> Result<(), SyntaxError> {
    if mutants <= MAX_MUTANTS_PER_METHOD {
        return Ok(());
    }
    Err(SyntaxError {
        line: member.declaration.source().line(member.declaration.span().start),
        cause: format!("{} has more than {MAX_MUTANTS_PER_METHOD} mutants; split it up", member.name),
    })
}
