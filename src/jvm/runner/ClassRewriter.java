package mutility.runner;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Puts instructions around a class file's methods. No member is added, so reflection sees the same class. */
abstract class ClassRewriter {
    private static final int MOST = 0xffff;
    private static final byte LDC_W = 0x13;
    private static final byte RETURN = (byte) 0xb1;
    private static final byte GOTO = (byte) 0xa7;
    private static final byte INVOKESTATIC = (byte) 0xb8;
    private static final int UTF8 = 1;
    private static final int INTEGER = 3;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;
    private static final int NAME_AND_TYPE = 12;
    /** The size of a constant after its tag, by tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    /** The constant for the class itself, once rewriting has begun. */
    short thisClass;
    /** Those of the method whose prologue is asked for. */
    int methodModifiers;

    private final int stackSlots;
    private final byte lastInstruction;
    private final byte[] original;
    private final ByteBuffer in;
    /** All that follows the constants. */
    private final ByteBuffer out;
    private final ByteBuffer newConstants;
    private final int[] constants;
    private int constantCount;
    /** The length of the present method's prologue. */
    private int shift;

    /** For prologues that use one stack slot, and epilogues of methods without a result. */
    ClassRewriter(byte[] original) {
        this(original, 1, RETURN);
    }

    /** For prologues that use so many stack slots, and epilogues of methods that end with this kind of return. */
    ClassRewriter(byte[] original, int stackSlots, int lastInstruction) {
        this.original = original;
        this.stackSlots = stackSlots;
        this.lastInstruction = (byte) lastInstruction;
        in = ByteBuffer.wrap(original);
        out = ByteBuffer.allocate(2 * original.length);
        newConstants = ByteBuffer.allocate(original.length + 4096);
        skip(8);
        constantCount = number();
        constants = new int[constantCount];
    }

    /**
     * The instructions to put in front of a method, or null to leave it alone. Their length must be a multiple of
     * four, which keeps the padding of switches.
     */
    byte[] prologue(String name, String descriptor) throws IOException {
        return null;
    }

    /** The instructions to put before the {@code return} that ends a method with a prologue, or null. */
    byte[] epilogue() throws IOException {
        return null;
    }

    /** Called before anything is rewritten, when {@link #calls} and {@link #redirect} can be used. */
    void begin() throws IOException {}

    /** By constant, the methods that the class calls, as {@code java/util/Date.<init>()V}. */
    final Map<Integer, String> calls() throws IOException {
        Map<Integer, String> calls = new TreeMap<>();
        for (int i = 1; i < constants.length; i++) {
            int tag = constants[i] == 0 ? 0 : original[constants[i] - 1];
            if (tag == METHOD || tag == INTERFACE_METHOD) {
                int member = part(i, 1);
                calls.put(i, text(part(part(i, 0), 0)) + "." + text(part(member, 0)) + text(part(member, 1)));
            }
        }
        return calls;
    }

    /** Has the calls of a static method go to another. */
    final void redirect(int constant, String owner, String name, String descriptor) throws IOException {
        addMethod(owner, name, descriptor);
        in.putInt(constants[constant], newConstants.getInt(newConstants.position() - 4));
    }

    /** The first or the second of the constants that one refers to. */
    private int part(int constant, int position) {
        return in.getShort(constants[constant] + 2 * position) & MOST;
    }

    /** Called for each field. */
    void field(int modifiers) {}

    /** Instructions that pass a constant to a static method. The two bytes that are left are {@code nop}s. */
    static byte[] call(short constant, short method) {
        return ByteBuffer.allocate(8).put(LDC_W).putShort(constant).put(INVOKESTATIC).putShort(method).array();
    }

    /** Throws if a method or the constants grow too large, or the class file is of an unknown form. */
    final byte[] rewrite() throws IOException {
        for (int i = 1; i < constants.length; i++) {
            int tag = in.get();
            constants[i] = in.position();
            skip(tag == UTF8 ? number() : SIZES[tag]);
            i += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        begin();
        int endOfConstants = in.position();
        thisClass = in.getShort(endOfConstants + 2);
        copy(6);
        copy(2 * copyNumber());
        for (int fields = copyNumber(); fields > 0; fields--) {
            field(copyNumber());
            copy(4);
            for (int attributes = copyNumber(); attributes > 0; attributes--) {
                copy(6 + in.getInt(in.position() + 2));
            }
        }
        for (int methods = copyNumber(); methods > 0; methods--) {
            method();
        }
        copy(in.remaining());

        ByteBuffer whole = ByteBuffer.allocate(endOfConstants + newConstants.position() + out.position());
        whole.put(original, 0, endOfConstants).putShort(8, fitting(constantCount));
        return whole.put(written(newConstants)).put(written(out)).array();
    }

    private void method() throws IOException {
        methodModifiers = copyNumber();
        String name = text(copyNumber());
        String descriptor = text(copyNumber());
        for (int attributes = copyNumber(); attributes > 0; attributes--) {
            byte[] prologue = text(copyNumber()).equals("Code") ? prologue(name, descriptor) : null;
            if (prologue != null) {
                int start = openAttribute();
                code(prologue);
                closeAttribute(start);
            } else {
                copy(4 + in.getInt(in.position()));
            }
        }
    }

    /** Jumps are relative and stay as they are; every other offset moves. */
    private void code(byte[] prologue) throws IOException {
        shift = prologue.length;
        out.putShort((short) Math.max(stackSlots, number()));
        copy(2);
        int length = in.getInt();
        byte[] epilogue = epilogue();
        int end = in.position() + length;
        // A last byte that looks like `return` may be part of a jump.
        if (epilogue == null || in.get(end - 1) != lastInstruction || length > 2 && in.get(end - 3) == GOTO) {
            epilogue = new byte[0];
        }
        out.putShort((short) 0).putShort(fitting(length + shift + epilogue.length)).put(prologue);
        copy(length - 1);
        out.put(epilogue);
        copy(1);
        for (int handlers = copyNumber(); handlers > 0; handlers--) {
            copyShifted();
            copyShifted();
            copyShifted();
            copy(2);
        }
        int countAt = out.position();
        int kept = 0;
        for (int attributes = copyNumber(); attributes > 0; attributes--) {
            int name = number();
            String kind = text(name);
            boolean frames = kind.equals("StackMapTable");
            boolean lines = kind.equals("LineNumberTable");
            if (!frames && !lines && !kind.startsWith("LocalVariable")) {
                // The JVM reads no others, and their offsets would be wrong.
                skip(in.getInt());
                continue;
            }
            out.putShort((short) name);
            int start = openAttribute();
            for (int entry = 0, entries = copyNumber(); entry < entries; entry++) {
                if (frames) {
                    frame(entry == 0);
                } else {
                    lineOrVariable(lines);
                }
            }
            closeAttribute(start);
            kept++;
        }
        out.putShort(countAt, (short) kept);
    }

    /** The prologue belongs to the first line, and is in the scope of the parameters. */
    private void lineOrVariable(boolean line) {
        int start = number();
        out.putShort((short) (start == 0 ? 0 : start + shift));
        if (!line) {
            out.putShort((short) (number() + (start == 0 ? shift : 0)));
        }
        copy(line ? 2 : 6);
    }

    /** Writes the frame in the form that has room for any distance from the one before. */
    private void frame(boolean first) {
        int kind = in.get() & 0xff;
        int distance = kind < 128 ? kind % 64 : number();
        kind = kind < 64 ? 251 : kind < 128 ? 247 : kind;
        out.put((byte) kind).putShort((short) (first ? distance + shift : distance));
        if (kind == 255) {
            types(copyNumber());
            types(copyNumber());
        } else {
            types(kind == 247 ? 1 : kind - 251);
        }
    }

    private void types(int count) {
        for (; count > 0; count--) {
            byte tag = in.get();
            out.put(tag);
            if (tag == 7) {
                copy(2);
            } else if (tag == 8) {
                // An object that is not initialized yet is known by the offset of its `new`.
                copyShifted();
            }
        }
    }

    private int openAttribute() {
        copy(4);
        return out.position();
    }

    private void closeAttribute(int start) {
        out.putInt(start - 4, out.position() - start);
    }

    /** Adds a constant for a method, whose names are in ASCII, and gives its number. */
    final short addMethod(String owner, String name, String descriptor) throws IOException {
        int type = addPair(CLASS, addText(owner), -1);
        return fitting(addPair(METHOD, type, addPair(NAME_AND_TYPE, addText(name), addText(descriptor))));
    }

    final short addInteger(int value) throws IOException {
        newConstants.put((byte) INTEGER).putInt(value);
        return fitting(constantCount++);
    }

    private int addText(String text) {
        newConstants.put((byte) UTF8).putShort((short) text.length()).put(text.getBytes(StandardCharsets.US_ASCII));
        return constantCount++;
    }

    /** Adds a constant that refers to two others, or to one if {@code second} is negative. */
    private int addPair(int tag, int first, int second) {
        newConstants.put((byte) tag).putShort((short) first);
        if (second >= 0) {
            newConstants.putShort((short) second);
        }
        return constantCount++;
    }

    private String text(int constant) throws IOException {
        int at = constants[constant];
        return DataInputStream.readUTF(new DataInputStream(new ByteArrayInputStream(original, at, MOST + 2)));
    }

    private static short fitting(int number) throws IOException {
        if (number > MOST) {
            throw new IOException("a class file has no room for more");
        }
        return (short) number;
    }

    private static byte[] written(ByteBuffer buffer) {
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    private int number() {
        return in.getShort() & MOST;
    }

    private int copyNumber() {
        int number = number();
        out.putShort((short) number);
        return number;
    }

    private void copyShifted() {
        out.putShort((short) (number() + shift));
    }

    private void copy(int length) {
        out.put(original, in.position(), length);
        skip(length);
    }

    private void skip(int length) {
        in.position(in.position() + length);
    }
}
