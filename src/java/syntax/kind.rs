//! The kinds of syntax nodes, and the roles that a node can have in its parent.

/// An enum whose variants are the grammar's names in camel case.
macro_rules! grammar_names {
    ($(#[$doc:meta])* $name:ident: $($variant:ident,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("The grammar's `", stringify!($variant), "`.")] $variant,)*
        }

        impl $name {
            /// The variant that the grammar calls `name`, in snake case.
            pub(super) fn from_grammar(name: &str) -> Option<Self> {
                let name = name.replace('_', "");
                let all = [$((stringify!($variant), Self::$variant),)*];
                all.into_iter().find(|(ours, _)| ours.eq_ignore_ascii_case(&name)).map(|(_, variant)| variant)
            }
        }
    };
}

grammar_names! {
    /// What a node is. `Token` is any operator, keyword or punctuation; its text tells which.
    Kind: Token,
    AnnotatedType, Annotation, AnnotationArgumentList, AnnotationTypeBody, AnnotationTypeDeclaration,
    AnnotationTypeElementDeclaration, ArgumentList, ArrayAccess, ArrayCreationExpression, ArrayInitializer, ArrayType,
    AssertStatement, AssignmentExpression, Asterisk, BinaryExpression, BinaryIntegerLiteral, Block, BooleanType,
    BreakStatement, CastExpression, CatchClause, CatchFormalParameter, CatchType, CharacterLiteral, ClassBody,
    ClassDeclaration, ClassLiteral, CompactConstructorDeclaration, ConstantDeclaration, ConstructorBody,
    ConstructorDeclaration, ContinueStatement, DecimalFloatingPointLiteral, DecimalIntegerLiteral, Dimensions,
    DimensionsExpr, DoStatement, ElementValueArrayInitializer, ElementValuePair, EnhancedForStatement, EnumBody,
    EnumBodyDeclarations, EnumConstant, EnumDeclaration, ExplicitConstructorInvocation, ExportsModuleDirective,
    ExpressionStatement, ExtendsInterfaces, False, FieldAccess, FieldDeclaration, FinallyClause, FloatingPointType,
    ForStatement, FormalParameter, FormalParameters, GenericType, Guard, HexFloatingPointLiteral, HexIntegerLiteral,
    Identifier, IfStatement, ImportDeclaration, InferredParameters, InstanceofExpression, IntegralType, InterfaceBody,
    InterfaceDeclaration, LabeledStatement, LambdaExpression, LocalVariableDeclaration, MarkerAnnotation,
    MethodDeclaration, MethodInvocation, MethodReference, Modifier, Modifiers, ModuleBody, ModuleDeclaration,
    NullLiteral, ObjectCreationExpression, OctalIntegerLiteral, OpensModuleDirective, PackageDeclaration,
    ParenthesizedExpression, Pattern, Permits, Program, ProvidesModuleDirective, ReceiverParameter, RecordDeclaration,
    RecordPattern, RecordPatternBody, RecordPatternComponent, RequiresModifier, RequiresModuleDirective, Resource,
    ResourceSpecification, ReturnStatement, ScopedIdentifier, ScopedTypeIdentifier, SpreadParameter, StaticInitializer,
    StringLiteral, Super, SuperInterfaces, Superclass, SwitchBlock, SwitchBlockStatementGroup, SwitchExpression,
    SwitchLabel, SwitchRule, SynchronizedStatement, TemplateExpression, TernaryExpression, This, ThrowStatement, Throws,
    True, TryStatement, TryWithResourcesStatement, TypeArguments, TypeBound, TypeIdentifier, TypeList, TypeParameter,
    TypeParameters, TypePattern, UnaryExpression, UnderscorePattern, UpdateExpression, UsesModuleDirective,
    VariableDeclarator, Visibility, VoidType, WhileStatement, Wildcard, YieldStatement,
}

grammar_names! {
    /// The role of a node in its parent.
    Field:
    Alternative, Annotations, Arguments, Array, Body, Condition, Consequence, Constructor, Declarator, Dimensions,
    Element, Field, Index, Init, Interfaces, Key, Left, Modifiers, Module, Modules, Name, Object, Operand, Operator,
    Package, Parameters, Pattern, Permits, Provided, Provider, Resources, Right, Scope, Superclass, TemplateArgument,
    TemplateProcessor, Type, TypeArguments, TypeParameters, Update, Value,
}

impl Kind {
    /// Whether this is a literal number, character, string, boolean or `null`.
    pub(crate) fn is_literal(self) -> bool {
        use Kind::*;
        matches!(
            self,
            BinaryIntegerLiteral
                | OctalIntegerLiteral
                | DecimalIntegerLiteral
                | HexIntegerLiteral
                | DecimalFloatingPointLiteral
                | HexFloatingPointLiteral
                | CharacterLiteral
                | StringLiteral
                | True
                | False
                | NullLiteral
        )
    }

    /// Whether nodes of this kind are expressions wherever they stand. Names and switches depend on their place.
    pub(crate) fn is_always_expression(self) -> bool {
        use Kind::*;
        self.is_literal()
            || matches!(
                self,
                ArrayAccess
                    | ArrayCreationExpression
                    | AssignmentExpression
                    | BinaryExpression
                    | CastExpression
                    | ClassLiteral
                    | FieldAccess
                    | InstanceofExpression
                    | LambdaExpression
                    | MethodInvocation
                    | MethodReference
                    | ObjectCreationExpression
                    | ParenthesizedExpression
                    | TemplateExpression
                    | TernaryExpression
                    | UnaryExpression
                    | UpdateExpression
            )
    }

    /// Whether nodes of this kind are statements wherever they stand.
    pub(crate) fn is_always_statement(self) -> bool {
        use Kind::*;
        matches!(
            self,
            AssertStatement
                | Block
                | BreakStatement
                | ContinueStatement
                | DoStatement
                | EnhancedForStatement
                | ExplicitConstructorInvocation
                | ExpressionStatement
                | ForStatement
                | IfStatement
                | LabeledStatement
                | LocalVariableDeclaration
                | ReturnStatement
                | SynchronizedStatement
                | ThrowStatement
                | TryStatement
                | TryWithResourcesStatement
                | WhileStatement
                | YieldStatement
        )
    }
}
