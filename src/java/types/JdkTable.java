import java.lang.reflect.*;
import java.util.*;
import java.util.stream.*;

/**
 * Prints jdk.txt, whose format jdk.rs describes. Run it on the newest JDK: {@code java JdkTable.java > jdk.txt}.
 * A class is listed with all its overloads, since a missing one would make a call resolve to the wrong method.
 */
public class JdkTable {
    static final String WANTED = """
        java.lang Object String StringBuilder StringBuffer Boolean Byte Short Character Integer Long Float Double Void
          Math StrictMath System Class ClassLoader Enum Record Thread ThreadLocal Runnable StackTraceElement
          AssertionError ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException ClassCastException
          ClassNotFoundException CloneNotSupportedException IllegalAccessException IllegalStateException
          InstantiationException InterruptedException NoSuchFieldException NoSuchMethodException NullPointerException
          NumberFormatException SecurityException StringIndexOutOfBoundsException UnsupportedOperationException
          OutOfMemoryError NoClassDefFoundError InternalError
        java.lang.reflect Array Constructor Field Method Modifier InvocationTargetException
        java.io File BufferedReader BufferedWriter BufferedInputStream BufferedOutputStream ByteArrayInputStream
          ByteArrayOutputStream FileInputStream FileOutputStream InputStreamReader OutputStreamWriter FilterReader
          ObjectInputStream ObjectOutputStream PrintStream PrintWriter StringReader StringWriter EOFException
          FileNotFoundException UncheckedIOException UnsupportedEncodingException
        java.math BigDecimal BigInteger RoundingMode
        java.net URI URL
        java.nio ByteBuffer CharBuffer
        java.nio.charset Charset StandardCharsets
        java.nio.file Files Path Paths
        java.text DateFormat NumberFormat ParseException ParsePosition SimpleDateFormat
        java.time Duration Instant LocalDate
        java.util ArrayDeque ArrayList Arrays BitSet Calendar Collections Comparator Date EnumMap EnumSet Enumeration
          HashMap HashSet IdentityHashMap LinkedHashMap LinkedHashSet LinkedList ListIterator Locale Map$Entry Objects
          Optional OptionalDouble OptionalInt OptionalLong PriorityQueue Properties Random Stack StringJoiner
          StringTokenizer TimeZone TreeMap TreeSet UUID ConcurrentModificationException NoSuchElementException
        java.util.concurrent Callable ConcurrentHashMap ExecutionException ExecutorService Future TimeUnit
        java.util.concurrent.atomic AtomicBoolean AtomicInteger AtomicLong AtomicReference
        java.util.concurrent.locks Lock
        java.util.function BiConsumer BiPredicate BinaryOperator BooleanSupplier Consumer IntPredicate Predicate
          Supplier UnaryOperator
        java.util.regex Matcher Pattern
        java.util.stream IntStream Stream
        """;
    static final Set<Class<?>> CLASSES = new TreeSet<>(Comparator.comparing(Class::getName));

    public static void main(String[] arguments) throws Exception {
        String prefix = "";
        for (String word : WANTED.strip().split("\\s+")) {
            if (word.startsWith("java.")) prefix = word + ".";
            else add(Class.forName(prefix + word));
        }
        for (Class<?> c : CLASSES) {
            Set<String> members = new TreeSet<>(declared(c));
            // An override that changes nothing need not be repeated.
            supers(c).forEach(s -> members.removeIf(m -> m.contains("(") && !m.startsWith("new(") && declared(raw(s)).contains(m)));
            System.out.println((c.getCanonicalName() + " " + variables(c) + list("(", supers(c).toArray(Type[]::new), ")")
                + " " + String.join(" ", members)).strip());
        }
    }

    static void add(Class<?> c) {
        if (CLASSES.add(c)) supers(c).forEach(s -> add(raw(s)));
    }

    static Class<?> raw(Type type) {
        return (Class<?>) (type instanceof ParameterizedType p ? p.getRawType() : type);
    }

    static Stream<Type> supers(Class<?> c) {
        return Stream.concat(Stream.ofNullable(c.getGenericSuperclass()), Stream.of(c.getGenericInterfaces()))
            .filter(s -> s != Object.class && !raw(s).getName().matches("java\\.lang\\.(constant|invoke)\\..*"));
    }

    static Set<String> declared(Class<?> c) {
        Set<String> members = new HashSet<>();
        for (Field f : c.getDeclaredFields()) if (visible(f)) members.add(f.getName() + "=" + type(f.getGenericType()));
        for (Constructor<?> k : c.getDeclaredConstructors()) if (visible(k)) members.add(method("new", k, void.class));
        for (Method m : c.getDeclaredMethods()) if (visible(m)) members.add(method(m.getName(), m, m.getGenericReturnType()));
        return members;
    }

    static boolean visible(Member member) {
        return !member.isSynthetic() && (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
    }

    static String method(String name, Executable e, Type result) {
        Type[] thrown = Stream.of(e.getGenericExceptionTypes())
            .filter(t -> !(t instanceof Class<?> c && RuntimeException.class.isAssignableFrom(c))).toArray(Type[]::new);
        return name + variables(e) + list("(", e.getGenericParameterTypes(), e.isVarArgs() ? ")*" : ")") + type(result)
            + (thrown.length == 0 ? "" : list("(", thrown, ")"));
    }

    static String variables(GenericDeclaration d) {
        return d.getTypeParameters().length == 0 ? "" : list("<", d.getTypeParameters(), ">");
    }

    static String list(String open, Type[] types, String close) {
        return Stream.of(types).map(JdkTable::type).collect(Collectors.joining(",", open, close));
    }

    static String type(Type type) {
        if (type instanceof TypeVariable<?> v) return "'" + v.getName();
        if (type instanceof WildcardType w) return w.getLowerBounds().length > 0 ? "-" : "+" + type(w.getUpperBounds()[0]);
        if (type instanceof GenericArrayType a) return "[" + type(a.getGenericComponentType());
        if (type instanceof ParameterizedType p) return type(p.getRawType()) + list("<", p.getActualTypeArguments(), ">");
        Class<?> c = (Class<?>) type;
        if (c.isArray()) return "[" + type(c.getComponentType());
        boolean unique = CLASSES.stream().filter(other -> other.getSimpleName().equals(c.getSimpleName())).count() == 1;
        return CLASSES.contains(c) && unique ? c.getSimpleName() : c.getCanonicalName();
    }
}
