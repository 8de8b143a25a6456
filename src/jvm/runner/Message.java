package mutility.runner;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Named fields, which go to and from mutility in CBOR (RFC 8949). A value is null, a boolean, a number that is not
 * negative, a text, an enum's name, bytes, a collection, a map or another message.
 */
final class Message {
    private static final int NUMBER = 0;
    private static final int BYTES = 2;
    private static final int TEXT = 3;
    private static final int LIST = 4;
    private static final int MAP = 5;
    private static final int SIMPLE = 7;
    private static final int FALSE = 20;
    private static final int TRUE = 21;
    private static final int NULL = 22;
    /** From here on, the low bits of a first byte say that 1, 2, 4 or 8 bytes follow. */
    private static final int ONE_BYTE = 24;

    private final Map<String, Object> fields = new LinkedHashMap<>();

    Message put(String name, Object value) {
        fields.put(name, value);
        return this;
    }

    /** This message as the one field of another, whose name says what kind it is. */
    Message as(String kind) {
        return new Message().put(kind, this);
    }

    Set<String> names() {
        return fields.keySet();
    }

    boolean has(String name) {
        return get(name) != null;
    }

    boolean flag(String name) {
        return (Boolean) get(name);
    }

    /** A number that is too large for a {@code long} is its largest. */
    long number(String name) {
        return (Long) get(name);
    }

    String text(String name) {
        return (String) get(name);
    }

    Message message(String name) {
        return (Message) get(name);
    }

    <T> List<T> list(String name, Class<T> type) {
        List<T> items = new ArrayList<>();
        for (Object item : (List<?>) get(name)) {
            items.add(type.cast(item));
        }
        return items;
    }

    Object get(String name) {
        Object value = fields.get(name);
        if (value == null && !fields.containsKey(name)) {
            throw new IllegalStateException("a message lacks the field " + name);
        }
        return value;
    }

    static Message decode(byte[] bytes) {
        return (Message) read(ByteBuffer.wrap(bytes));
    }

    private static Object read(ByteBuffer in) {
        int first = in.get() & 0xff;
        long number = first & 31;
        if (number >= ONE_BYTE) {
            int width = 1 << (number - ONE_BYTE);
            for (number = 0; width > 0; width--) {
                number = number << 8 | in.get() & 0xff;
            }
        }
        switch (first >> 5) {
            case NUMBER:
                return number < 0 ? Long.MAX_VALUE : number;
            case TEXT:
                byte[] text = new byte[(int) number];
                in.get(text);
                return new String(text, StandardCharsets.UTF_8);
            case LIST:
                List<Object> items = new ArrayList<>();
                for (; number > 0; number--) {
                    items.add(read(in));
                }
                return items;
            case MAP:
                Message message = new Message();
                for (; number > 0; number--) {
                    message.put((String) read(in), read(in));
                }
                return message;
            case SIMPLE:
                return number == NULL ? null : (Object) (number == TRUE);
            default:
                throw new IllegalStateException("a message has the unknown byte " + first);
        }
    }

    /** The message with its length in front. */
    byte[] encode() {
        ByteArrayOutputStream out = new ByteArrayOutputStream(256);
        out.write(new byte[Integer.BYTES], 0, Integer.BYTES);
        write(this, out);
        return ByteBuffer.wrap(out.toByteArray()).putInt(out.size() - Integer.BYTES).array();
    }

    private static void write(Object value, ByteArrayOutputStream out) {
        if (value instanceof String || value instanceof byte[]) {
            byte[] bytes = value instanceof String ? ((String) value).getBytes(StandardCharsets.UTF_8) : (byte[]) value;
            head(value instanceof String ? TEXT : BYTES, bytes.length, out);
            out.write(bytes, 0, bytes.length);
        } else if (value instanceof Number) {
            head(NUMBER, ((Number) value).longValue(), out);
        } else if (value == null || value instanceof Boolean) {
            head(SIMPLE, value == null ? NULL : (Boolean) value ? TRUE : FALSE, out);
        } else if (value instanceof Enum) {
            write(((Enum<?>) value).name(), out);
        } else if (value instanceof Collection) {
            head(LIST, ((Collection<?>) value).size(), out);
            for (Object item : (Collection<?>) value) {
                write(item, out);
            }
        } else {
            Map<?, ?> map = value instanceof Message ? ((Message) value).fields : (Map<?, ?>) value;
            head(MAP, map.size(), out);
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                write(entry.getKey(), out);
                write(entry.getValue(), out);
            }
        }
    }

    /** A negative number stands for one of 2^63 or more, as in a hash. */
    private static void head(int type, long number, ByteArrayOutputStream out) {
        if (number >= 0 && number < ONE_BYTE) {
            out.write(type << 5 | (int) number);
            return;
        }
        int size = number >>> 32 == 0 ? 2 : 3;
        out.write(type << 5 | ONE_BYTE + size);
        for (int shift = (8 << size) - 8; shift >= 0; shift -= 8) {
            out.write((int) (number >>> shift));
        }
    }
}
