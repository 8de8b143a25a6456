package mutility.runner;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/**
 * All that the project's code can change in a Spring context, as it was before the first test: its beans and the objects
 * behind them, the calls on mocks, the rows of its databases, and its caches. While that holds, the context is as good as
 * a new one.
 */
final class Beans implements Snapshot.Boundary {
    private static final String SPRING = "org.springframework.";
    private static final String SINGLETONS = SPRING + "beans.factory.config.SingletonBeanRegistry";
    private static final String PROXY = SPRING + "aop.framework.Advised";
    private static final String CACHE = SPRING + "cache.Cache";
    private static final String CACHES = SPRING + "cache.CacheManager";
    /** A field of these types leads to nothing that a test could find changed. */
    private static final Pattern STATELESS = Pattern.compile(
            "org\\.springframework\\..*\\.(Environment|MessageSource|ApplicationEventPublisher|PasswordEncoder)"
                    + "|.*\\.jackson\\.databind\\..*(Object|Json)Mapper|(javax|jakarta)\\.validation\\.Validator");
    /** The state behind these is in a database. */
    private static final Pattern DATABASE_ACCESS = Pattern.compile(
            "javax\\.sql\\.DataSource|(javax|jakarta)\\.persistence\\.EntityManager(Factory)?"
                    + "|org\\.springframework\\.(jdbc\\.core|transaction|data\\.(jpa|jdbc)\\.repository\\.support)\\..*");
    /** The fields that Spring and Mockito add to a class. */
    private static final Pattern GENERATED = Pattern.compile("\\$\\$.*|CGLIB\\$.*|mockitoInterceptor");
    /** No other cache may be cleared, since it may be on a server. */
    private static final Pattern IN_MEMORY_CACHE =
            Pattern.compile("(java\\.util\\.concurrent|com\\.github\\.benmanes\\.caffeine)\\..*|.*\\.NoOpCache");

    private final Object factory;
    private final ClassLoader project;
    private final Snapshot snapshot;
    private final boolean hasMockito = MockCalls.arePossible();
    /** Each with the number of calls that it has got. */
    private final Map<Object, Integer> mocks = new IdentityHashMap<>();
    private final List<TableRows> databases = new ArrayList<>();
    private final List<Object> cacheManagers = new ArrayList<>();
    private final Object singletons;

    /** Throws if some of that state cannot be watched. */
    Beans(Object context, ClassLoader project) throws Exception {
        this.project = project;
        factory = call(SPRING + "context.ConfigurableApplicationContext", context, "getBeanFactory");
        snapshot = new Snapshot(project, this);
        Method ofType = Class.forName(SPRING + "beans.factory.ListableBeanFactory")
                .getMethod("getBeansOfType", Class.class, boolean.class, boolean.class);
        for (Object source : ((Map<?, ?>) ofType.invoke(factory, DataSource.class, false, false)).values()) {
            databases.add(new TableRows((DataSource) source));
        }
        cacheManagers.addAll(((Map<?, ?>) ofType.invoke(factory, Class.forName(CACHES), false, false)).values());
        for (Object cache : caches()) {
            if (hasEntries(cache)) {
                throw new ReflectiveOperationException("a cache was filled on starting, which clearing would undo");
            }
        }
        for (String name : (String[]) call(SINGLETONS, factory, "getSingletonNames")) {
            Object bean = target(call(SINGLETONS, factory, "getSingleton", name));
            if (bean != null && (bean.getClass().getClassLoader() == project || noteIfMock(bean))) {
                snapshot.addObject(bean);
            }
        }
        singletons = call(SINGLETONS, factory, "getSingletonCount");
    }

    /** Whether the context is as it was, once its caches are emptied, which this does. */
    boolean renew() throws Exception {
        boolean holds = snapshot.foreignObjectsHold() && snapshot.ownObjectsHold()
                && singletons.equals(call(SINGLETONS, factory, "getSingletonCount"));
        for (Map.Entry<Object, Integer> mock : mocks.entrySet()) {
            holds &= MockCalls.invocations(mock.getKey()).size() == mock.getValue();
        }
        for (TableRows rows : databases) {
            holds = holds && rows.hold();
        }
        for (Object cache : caches()) {
            if (holds) {
                call(CACHE, cache, "clear");
            }
        }
        return holds;
    }

    /** Throws if one is not known to be in memory. */
    private List<Object> caches() throws ReflectiveOperationException {
        List<Object> caches = new ArrayList<>();
        for (Object manager : cacheManagers) {
            for (Object name : new ArrayList<>((Collection<?>) call(CACHES, manager, "getCacheNames"))) {
                caches.add(call(CACHES, manager, "getCache", (String) name));
            }
        }
        for (Object cache : caches) {
            if (!IN_MEMORY_CACHE.matcher(call(CACHE, cache, "getNativeCache").getClass().getName()).matches()) {
                throw new ReflectiveOperationException("a cache may be on a server");
            }
        }
        return caches;
    }

    private static boolean hasEntries(Object cache) throws ReflectiveOperationException {
        Object store = call(CACHE, cache, "getNativeCache");
        if (store instanceof Map || store instanceof Iterable) {
            return (store instanceof Map ? ((Map<?, ?>) store).keySet() : (Iterable<?>) store).iterator().hasNext();
        }
        return store != cache && !((Map<?, ?>) call("com.github.benmanes.caffeine.cache.Cache", store, "asMap")).isEmpty();
    }

    @Override
    public boolean leavesOut(Field field) {
        return GENERATED.matcher(field.getName()).matches() || isAccountedFor(field.getType())
                || field.getDeclaringClass().getName().equals(SPRING + "web.filter.GenericFilterBean");
    }

    @Override
    public Object behind(Object value) throws ReflectiveOperationException {
        Object target = target(value);
        boolean isOwn = target.getClass().getClassLoader() == project;
        boolean isKnown = isAccountedFor(target.getClass()) || cacheManagers.stream().anyMatch(it -> it == target);
        return noteIfMock(target) && !isOwn || isKnown ? null : target;
    }

    private boolean isAccountedFor(Class<?> type) {
        return STATELESS.matcher(type.getName()).matches()
                || !databases.isEmpty() && DATABASE_ACCESS.matcher(type.getName()).matches();
    }

    private boolean noteIfMock(Object value) {
        Collection<?> calls = hasMockito ? MockCalls.invocations(value) : null;
        if (calls != null) {
            mocks.put(value, calls.size());
        }
        return calls != null;
    }

    /** The object that a proxy stands for, if that is always the same one. Else the value itself. */
    private static Object target(Object value) throws ReflectiveOperationException {
        if (Class.forName(PROXY).isInstance(value)) {
            Object source = call(PROXY, value, "getTargetSource");
            boolean isFixed = (Boolean) call(SPRING + "aop.TargetSource", source, "isStatic");
            Object target = isFixed ? call(SPRING + "aop.TargetSource", source, "getTarget") : null;
            if (target == null) {
                throw new ReflectiveOperationException("a proxy has no target of its own");
            }
            return target(target);
        }
        return value;
    }

    private static Object call(String type, Object target, String method, String... argument)
            throws ReflectiveOperationException {
        Class<?>[] parameters = argument.length == 0 ? new Class<?>[0] : new Class<?>[] {String.class};
        return Class.forName(type).getMethod(method, parameters).invoke(target, (Object[]) argument);
    }
}
