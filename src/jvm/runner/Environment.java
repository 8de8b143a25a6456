package mutility.runner;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stands behind {@code System.getenv}, and notes which variables are read. */
final class Environment extends AbstractMap<String, String> {
    /** No variable has such a name. */
    private static final String NAMES = "=variable_names";
    private static final String ALL = "=environment";
    private static final Set<String> READ = ConcurrentHashMap.newKeySet();
    /** The fields in which the JDK's map keeps its key set and the like, so that we are asked for each only once. */
    private static final List<Peek> VIEWS = new ArrayList<>();

    private static boolean isBlind;

    private final Map<String, String> real;

    private Environment(Map<String, String> real) {
        this.real = real;
    }

    /** Goes inside the JDK's unmodifiable map, since libraries that set variables for tests reach in there too. */
    @SuppressWarnings("unchecked")
    static void watch() {
        try {
            Map<String, String> outer = System.getenv();
            for (Peek field : Peek.instanceFields(outer.getClass())) {
                Object value = field.get(outer);
                if (value instanceof Map) {
                    field.set(outer, new Environment((Map<String, String>) value));
                } else {
                    VIEWS.add(field);
                }
            }
        } catch (ReflectiveOperationException | RuntimeException otherJdk) {
            isBlind = true;
        }
    }

    /** What has been read since the last call, as the {@code Input}s of {@code input.rs}. */
    static List<Object> drain() {
        try {
            for (Peek view : VIEWS) {
                view.set(System.getenv(), null);
            }
        } catch (ReflectiveOperationException | RuntimeException otherJdk) {
            isBlind = true;
        }
        if (isBlind) {
            READ.add(ALL);
        }
        List<Object> inputs = new ArrayList<>();
        for (String name : READ) {
            READ.remove(name);
            boolean isWhole = name.equals(NAMES) || name.equals(ALL);
            inputs.add(isWhole ? name.substring(1) : new Message().put("variable", name));
        }
        return inputs;
    }

    private Map<String, String> reading(Object name) {
        if (name instanceof String) {
            READ.add((String) name);
        }
        return real;
    }

    @Override
    public String get(Object name) {
        return reading(name).get(name);
    }

    @Override
    public boolean containsKey(Object name) {
        return reading(name).containsKey(name);
    }

    @Override
    public int size() {
        return reading(NAMES).size();
    }

    @Override
    public Set<String> keySet() {
        return reading(NAMES).keySet();
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        return reading(ALL).entrySet();
    }

    @Override
    public String put(String name, String value) {
        return real.put(name, value);
    }

    @Override
    public String remove(Object name) {
        return real.remove(name);
    }
}
